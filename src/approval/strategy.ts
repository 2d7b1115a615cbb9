import { buildCard, hasChanged } from '../card/card.js';
import { previewOf } from '../card/preview.js';
import { messageOf } from '../errors.js';
import { sameJson } from '../json/digest.js';
import { cloneJson } from '../json/parse.js';
import { isLargerThan } from '../json/size.js';
import type { JsonObject } from '../json/values.js';
import type { RuleOf } from '../policy/rule.js';
import { labelsOf, reasonsOf, type Verdict } from '../policy/verdict.js';
import { type Ask, askOf, covers, DEMAND } from './ask.js';
import type { ApprovalRequest, ToolCall } from './call.js';
import { type Approval, type Decision, denied, isDecision, type Origin } from './decision.js';
import type { Rules } from './host.js';
import { Judge } from './judge.js';
import { policyFrom, type StrategyOptionsOf } from './options.js';
import { chooseStrategy } from './route.js';

export type Rule = RuleOf<ApprovalStrategy>;
export type StrategyOptions = StrategyOptionsOf<ApprovalStrategy>;

/** Each round is a new question, because an edit, a reload or a changed file outdated the last answer. */
const MAX_ROUNDS = 5;
const PROXY = 'the approval proxy';
const MAX_ASKED_BYTES = 4 * 1024 * 1024;
const TOO_LARGE = 'It needs approval, and its arguments are over the 4 MiB that can be shown and kept.';
const SPLIT_IT = 'Split it into smaller calls.';

/** Decides whether a call may run. A subclass writes `doApprove()` and nothing else. */
export abstract class ApprovalStrategy {
  /** @internal */
  readonly demand: number = DEMAND.nobody;
  /** @internal How the record and the model are told who decided. */
  readonly label: string = `the ${this.constructor.name || 'custom'} strategy`;
  /** @internal */
  readonly judge: Judge;

  constructor(options: StrategyOptions = {}) {
    const { approve } = ApprovalStrategy.prototype;
    if (this.approve !== approve) throw new TypeError('approve() is fixed. Override doApprove() instead.');
    // So that a class field or an assignment of that name throws too.
    Object.defineProperty(this, 'approve', { value: approve });
    this.judge = new Judge(policyFrom(options, (via) => via instanceof ApprovalStrategy));
  }

  /** Asked only about calls that the rules neither allow nor deny. */
  protected abstract doApprove(request: ApprovalRequest): Promise<Decision>;

  /** Never throws: whatever goes wrong is a refusal. */
  async approve(call: ToolCall): Promise<Decision> {
    try {
      const decision = await this.#decide(call);
      const gone = decision.status === 'approved' && call.signal?.aborted;
      return gone ? denied('The caller has gone.', { by: PROXY }) : decision;
    } catch (error) {
      return denied(`The approval failed: ${messageOf(error)}`, { by: PROXY, next: 'Tell the user.' });
    }
  }

  async #decide(call: ToolCall): Promise<Decision> {
    const { host } = call;
    let answer: Approval | undefined = host?.continued;
    for (let round = 0; round <= MAX_ROUNDS; round++) {
      const args = answer?.arguments ?? call.arguments;
      const outdated = answer !== undefined && (await hasChanged(answer.origin?.file));
      let verdict = await this.judge.judge(call, args);
      if (verdict.action === 'deny')
        return denied(reasonsOf(verdict), { ...originOf(verdict), requestId: answer?.origin?.requestId });
      if (answer && answer === host?.continued) return answer;

      // A call that was asked about, as past a limit, may be allowed by now. The person's no or edit still stands.
      let decision = verdict.action === 'allow' && !answer ? await host?.takeAnswer(verdict) : undefined;
      if (!decision) {
        const answered = outdated ? undefined : answer?.origin?.answered;
        if (!answered) verdict = await this.judge.count(call, verdict);
        if (verdict.action === 'allow') return answer ?? { status: 'approved', origin: originOf(verdict) };

        if (host && isLargerThan(args, MAX_ASKED_BYTES))
          return denied(TOO_LARGE, { by: PROXY, next: SPLIT_IT });
        const strategy = chooseStrategy(verdict, host?.rules().strategy ?? this, host?.rules());
        if (!strategy)
          return denied('It needs an answer in the inbox, and no proxy is running.', originOf(verdict));
        const ask = askOf(verdict.findings, strategy.demand);
        if (answer && answered && covers(answered, ask)) return answer;

        const grant = !answer && ask.rememberable && (await host?.findGrant(call, args, ask));
        decision =
          grant || (await this.consult(strategy, await requestFor(call, args, verdict, ask, outdated)));
      }
      decision.origin = { by: PROXY, verdict: verdict.action, rules: labelsOf(verdict), ...decision.origin };
      if (decision.status !== 'approved') return decision;
      const final = decision.arguments ?? args;
      answer = { ...decision, arguments: sameJson(final, call.arguments) ? undefined : final };
    }
    return denied('The call kept changing while it was being approved.', { by: PROXY });
  }

  /** @internal Runs a strategy's `doApprove()`, and trusts nothing about what comes back. */
  protected async consult(strategy: ApprovalStrategy, request: ApprovalRequest): Promise<Decision> {
    request.host?.onAsk();
    const decision: unknown = await strategy.doApprove({
      ...request,
      arguments: cloneJson(request.arguments),
    });
    if (!isDecision(decision)) return denied('Its answer made no sense.', { by: strategy.label });
    const origin = { by: strategy.label, answered: request.ask, file: request.card.file, ...decision.origin };
    if (decision.status !== 'approved') return { status: decision.status, reason: decision.reason, origin };
    return { status: 'approved', arguments: decision.arguments && cloneJson(decision.arguments), origin };
  }

  /** @internal Who answers in this strategy's place when only a person may. */
  standIn(rules?: Rules): ApprovalStrategy {
    return this.demand === DEMAND.nobody && rules ? rules.elicitation : this;
  }
}

function originOf(verdict: Verdict<unknown>): Origin {
  const onlyDoubts = verdict.action === 'deny' && verdict.findings.every(({ doubt }) => doubt);
  const next = onlyDoubts ? 'You may make the call again in that form.' : undefined;
  return { by: labelsOf(verdict), verdict: verdict.action, next };
}

async function requestFor(
  call: ToolCall,
  args: JsonObject,
  verdict: Verdict<unknown>,
  ask: Ask,
  outdated: boolean,
): Promise<ApprovalRequest> {
  const again = outdated && 'The file changed after the last approval.';
  const reason = [`Asked by ${labelsOf(verdict)}.`, reasonsOf(verdict), again].filter(Boolean).join(' ');
  const card = await buildCard(call.tool, args, call.host?.site ?? { local: true });
  card.change = verdict.findings.find(({ change }) => change)?.change;
  const preview = previewOf({ ...call, reason, card }, { showsFiles: call.host?.showsFiles ?? true });
  return { ...call, arguments: args, original: call.arguments, reason, preview, card, ask };
}
