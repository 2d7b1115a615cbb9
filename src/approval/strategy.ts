import type { ToolCall } from '../call/call.js';
import { type Decision, failure, mayRun } from '../call/decision.js';
import type { Judged } from '../policy/judgement.js';
import type { RuleOf } from '../policy/rule.js';
import { talliesInMemory } from '../policy/tallies.js';
import { Case, type CaseParts, type Yes } from './case.js';
import { Limits } from './limits.js';
import { readOptions, type StrategyOptionsOf } from './options.js';
import type { ApprovalRequest } from './request.js';
import { type StrategyTraitsOf, TRAITS, type Traits } from './traits.js';

export type Rule = RuleOf<ApprovalStrategy>;
export type StrategyOptions = StrategyOptionsOf<ApprovalStrategy>;
export type StrategyTraits = StrategyTraitsOf<ApprovalStrategy>;

const MAX_ROUNDS = 8;

/** Decides whether a call may run. A subclass writes `doApprove()` and nothing else. */
export abstract class ApprovalStrategy {
  /** @internal With `alone`, its own rules and limits, for use with no proxy. */
  readonly [TRAITS]: Traits & { alone: CaseParts };

  constructor(options: StrategyOptions = {}, traits: StrategyTraits = {}) {
    const { approve } = ApprovalStrategy.prototype;
    if (this.approve !== approve) throw new TypeError('approve() is fixed. Override doApprove() instead.');
    // So that a class field or an assignment of that name throws too.
    Object.defineProperty(this, 'approve', { value: approve });

    const isExtended = Object.getPrototypeOf(new.target) !== ApprovalStrategy;
    const { policy, asksPerson } = readOptions(
      options,
      (via) => via instanceof ApprovalStrategy,
      traits.options,
      isExtended,
    );
    const {
      name = `the ${new.target.name || 'custom'} strategy`,
      answeredBy = asksPerson ? 'person' : undefined,
    } = traits;
    const alone = {
      rules: { policy, strategy: this, guards: [] },
      facts: { limits: new Limits(talliesInMemory()) },
    };
    this[TRAITS] = { ...traits, name, answeredBy, policy, alone };
  }

  /** Asked only about calls that the rules neither allow nor deny. */
  protected abstract doApprove(request: ApprovalRequest): Promise<Decision>;

  /** Never throws: whatever goes wrong is a refusal. */
  approve(call: ToolCall): Promise<Decision>;
  /** @internal */
  approve(call: Case | ToolCall): Promise<Judged>;
  async approve(given: Case | ToolCall): Promise<Judged> {
    /** The latest yes, with the approver's edit if they made one. */
    let yes: Yes | undefined;
    try {
      const call = given instanceof Case ? given : Case.of(given, this[TRAITS].alone);
      yes = call.continued;
      // A yes never runs a call by itself. It starts a new round, since the arguments or the facts may have changed.
      for (let round = 0; round < MAX_ROUNDS; round++) {
        const judgement = await call.judge(yes?.arguments);
        if (judgement.action === 'deny') return call.refused(judgement, yes);

        // What a person has already said of this very call comes before any rule or grant that would allow it.
        const earlier = await call.earlierAnswer(judgement);
        if (!earlier && (judgement.action === 'allow' || (await call.isSettledBy(yes, judgement)))) {
          if (await call.commit(judgement, yes)) return call.allowed(judgement, yes);
          continue;
        }

        const answer =
          earlier ??
          (await call.grant(judgement)) ??
          // The strategy is this one, unless a rule names another.
          (await call.ask(judgement, yes, (strategy, request) =>
            (strategy as ApprovalStrategy).doApprove(request),
          ));
        if (!mayRun(answer)) return call.ended(judgement, answer);
        // It holds the arguments that were asked about, or the edit of them.
        yes = answer;
        await call.waitForTurn(yes);
      }
      throw new Error('the call kept changing while it was being approved');
    } catch (error) {
      return failure(error, yes?.requestId);
    }
  }
}
