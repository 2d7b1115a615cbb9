import { DEMAND } from '../call/ask.js';
import { type Call, THIS_MACHINE, type ToolCall } from '../call/call.js';
import { type Approval, type Decision, denied, failure, THE_PROXY } from '../call/decision.js';
import type { RuleOf } from '../policy/rule.js';
import { MemoryUsage } from '../policy/usage.js';
import type { Context } from './context.js';
import { takeOver } from './handover.js';
import { limits } from './limits.js';
import { readOptions, type StrategyOptionsOf } from './options.js';
import { type ApprovalRequest, INSIDE } from './request.js';
import { admittedOn, rulingOn } from './ruling.js';
import { afterApproval, allowedByRules, ask, holds, recall, refusalBy } from './steps.js';
import { TRAITS, type Traits } from './traits.js';

export type Rule = RuleOf<ApprovalStrategy>;
export type StrategyOptions = StrategyOptionsOf<ApprovalStrategy>;

/** Each round is a new question, because an edit, a reload or a changed file outdated the last answer. */
const MAX_ROUNDS = 5;

/** The way of every decision: the rules, what a person has already said, `doApprove()`, and the rules again. */
async function decide(call: Call, context: Context, earlier = call.continues, round = 0): Promise<Decision> {
  if (round > MAX_ROUNDS) throw new Error('the call kept changing while it was being approved');
  const ruling = await rulingOn(call, context, earlier?.arguments);
  if (ruling.action === 'deny') return refusalBy(ruling, earlier?.origin?.requestId);
  if (earlier && earlier === call.continues) return earlier;
  if (earlier && (await holds(earlier, ruling, context))) return admittedOn(earlier, call, ruling, context);

  const recalled = earlier ? undefined : await recall(call, ruling, context);
  if (recalled) return judgeAgain(call, context, recalled, round);

  const left = await allowedByRules(call, ruling, context, earlier);
  if ('status' in left) return left;
  return judgeAgain(call, context, await ask(call, left, context, earlier), round);
}

async function judgeAgain(call: Call, context: Context, answer: Decision, round: number): Promise<Decision> {
  if (answer.status !== 'approved') return answer;
  // What the call brought to its first request is used up.
  const rest = { ...call, resumes: undefined, dialog: call.dialog && { show: call.dialog.show } };
  return afterApproval(call, answer, context)
    .then((approval: Approval) => decide(rest, context, approval, round + 1))
    .catch((error) => failure(error, answer.origin?.requestId));
}

const isWhole = (call: ToolCall): call is Call => 'serverId' in call && 'site' in call;

/** Decides whether a call may run. A subclass writes `doApprove()` and nothing else. */
export abstract class ApprovalStrategy {
  /** @internal */
  readonly [TRAITS]: Traits;
  /** For use with no proxy. */
  readonly #alone: Context;

  constructor(options: StrategyOptions = {}) {
    const { approve } = ApprovalStrategy.prototype;
    if (this.approve !== approve) throw new TypeError('approve() is fixed. Override doApprove() instead.');
    // So that a class field or an assignment of that name throws too.
    Object.defineProperty(this, 'approve', { value: approve });
    const { policy, asksPerson } = readOptions(options, (via) => via instanceof ApprovalStrategy);
    this[TRAITS] = {
      label: `the ${this.constructor.name || 'custom'} strategy`,
      demand: asksPerson ? DEMAND.person : DEMAND.nobody,
      policy,
      doApprove: (request) => this.doApprove(request),
    };
    this.#alone = { regime: { policy, strategy: this }, stages: [limits(new MemoryUsage())] };
  }

  /** Asked only about calls that the rules neither allow nor deny. */
  protected abstract doApprove(request: ApprovalRequest): Promise<Decision>;

  /** Never throws: whatever goes wrong is a refusal. */
  approve(call: ToolCall): Promise<Decision>;
  /** @internal */
  approve(call: Call, context: Context | undefined): Promise<Decision>;
  async approve(call: ToolCall | ApprovalRequest, context = this.#alone): Promise<Decision> {
    try {
      const decision = await (INSIDE in call
        ? takeOver(call, this.#alone, decide)
        : decide(
            isWhole(call) ? call : { serverId: call.tool.server, site: THIS_MACHINE, ...call },
            context,
          ));
      if (decision.status !== 'approved' || !call.signal?.aborted) return decision;
      return denied('The caller has gone.', { by: THE_PROXY, requestId: decision.origin?.requestId });
    } catch (error) {
      return failure(error);
    }
  }
}
