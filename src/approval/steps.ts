import { type Ask, askOf, covers, joined } from '../call/ask.js';
import type { Call } from '../call/call.js';
import {
  type Approval,
  type Decision,
  denied,
  isDecision,
  type Refusal,
  THE_PROXY,
} from '../call/decision.js';
import { hasChanged, scriptStampOf } from '../card/file-state.js';
import { hearLateReply } from '../channels/dialog.js';
import { sameJson } from '../json/digest.js';
import { cloneJson } from '../json/parse.js';
import { isLargerThan } from '../json/size.js';
import { reasonsOf, type Verdict } from '../policy/verdict.js';
import type { Context } from './context.js';
import { type ApprovalRequest, INSIDE } from './request.js';
import { chooseStrategy } from './route.js';
import { admitted, type Ruling } from './ruling.js';
import { type Strategy, traitsOf } from './traits.js';

const MAX_ASKED_BYTES = 4 * 1024 * 1024;
const TOO_LARGE = denied(
  'It needs approval, and its arguments are over the 4 MiB that can be shown and kept.',
  {
    by: THE_PROXY,
    next: 'Split it into smaller calls.',
  },
);
const NO_INBOX = 'It needs an answer in the inbox, and no proxy is running.';

const verdictIn = ({ action, findings }: Verdict<unknown>) => ({ action, findings });

export function refusalBy(ruling: Ruling, requestId?: string): Refusal {
  const next = ruling.findings.every(({ doubt }) => doubt)
    ? 'You may make the call again in that form.'
    : undefined;
  return denied(reasonsOf(ruling), { verdict: verdictIn(ruling), next, requestId });
}

function askFor({ findings }: Ruling, strategy: Strategy, { handedOver }: Context): Ask {
  const ask = askOf(findings, traitsOf(strategy).demand);
  return handedOver ? joined(handedOver.question.ask, ask) : ask;
}

/** Only then is the store asked, so that an ordinary allowed call costs no query. */
const mayHaveRequest = (call: Call, { findings }: Ruling) =>
  call.wasAsked || findings.some(({ limit }) => limit);

/** Says which verdict an answer was to, and which arguments it is for. */
function answerTo(ruling: Ruling, call: Call, decision: Decision): Decision {
  const origin = { by: THE_PROXY, ...decision.origin, verdict: verdictIn(ruling) };
  if (decision.status !== 'approved') return { ...decision, origin };
  const final = decision.arguments ?? ruling.arguments;
  return { status: 'approved', arguments: sameJson(final, call.arguments) ? undefined : final, origin };
}

/** What a person has already said: a grant, or their answer to this call from when the rules still asked. */
export async function recall(call: Call, ruling: Ruling, context: Context): Promise<Decision | undefined> {
  const { inbox, regime } = context;
  if (!inbox) return undefined;
  let decision: Decision | undefined;
  if (ruling.action === 'ask') {
    const strategy = chooseStrategy(ruling, regime);
    const ask = strategy && askFor(ruling, strategy, context);
    decision = ask?.rememberable
      ? await inbox.grantFor(call, ask, regime.policy.descriptionsFor(call.tool))
      : undefined;
  } else if (mayHaveRequest(call, ruling)) {
    await hearLateReply(inbox, call);
    decision = await inbox.takeAnswer(call);
  }
  return decision && answerTo(ruling, call, decision);
}

/** Whether the call may run as it now is, on that approval. */
export async function holds({ origin }: Approval, ruling: Ruling, context: Context): Promise<boolean> {
  if (!origin?.answered || (await hasChanged(origin.file))) return false;
  if (ruling.action === 'allow') return true;
  if (origin.scriptStamp && origin.scriptStamp !== scriptStampOf(await ruling.effects())) return false;
  const strategy = chooseStrategy(ruling, context.regime);
  return strategy !== undefined && covers(origin.answered, askFor(ruling, strategy, context));
}

/** The approval of the rules themselves, or else the ask that is left. */
export async function allowedByRules(
  call: Call,
  ruling: Ruling,
  context: Context,
  earlier?: Approval,
): Promise<Approval | Ruling> {
  const counted = await admitted(call, ruling, context);
  if (counted.action !== 'allow') return counted;
  const allowed = { allowedBy: ruling.findings, effects: ruling.effects, memo: ruling.memo };
  if (earlier) return { ...earlier, origin: { ...earlier.origin, ...allowed } };
  const requestId = mayHaveRequest(call, ruling) ? await context.inbox?.overtake(call) : undefined;
  return { status: 'approved', origin: { verdict: verdictIn(ruling), ...allowed, requestId } };
}

/** Runs a strategy's `doApprove()`, and trusts nothing about what comes back. */
export async function consult(strategy: Strategy, request: ApprovalRequest): Promise<Decision> {
  const { label, doApprove } = traitsOf(strategy);
  const { ask, card } = request[INSIDE].question;
  const decision = await doApprove({ ...request, arguments: cloneJson(request.arguments) });
  if (!isDecision(decision)) return denied('Its answer made no sense.', { by: label });
  const origin = {
    by: label,
    answered: ask,
    file: card.file,
    scriptStamp: card.scriptStamp,
    ...decision.origin,
  };
  if (decision.status !== 'approved') return { status: decision.status, reason: decision.reason, origin };
  return { status: 'approved', arguments: decision.arguments && cloneJson(decision.arguments), origin };
}

/** Puts the call to the strategy that the rules name. */
export async function ask(
  call: Call,
  ruling: Ruling,
  context: Context,
  earlier?: Approval,
): Promise<Decision> {
  const { inbox, regime, stages } = context;
  if (inbox && isLargerThan(ruling.arguments, MAX_ASKED_BYTES)) return TOO_LARGE;
  const strategy = chooseStrategy(ruling, regime);
  if (!strategy) return denied(NO_INBOX, { verdict: verdictIn(ruling) });
  for (const stage of stages) await stage.beforeAsk?.(call);
  const url = inbox?.around.inboxUrl;
  await call.progress?.start(
    `Waiting for approval. Answer ${url ? `at ${url}` : 'with "mcp-approval-proxy review" in a terminal'}`,
  );
  const { requestFor } = await import('./question.js');
  const request = await requestFor(call, ruling, askFor(ruling, strategy, context), context, earlier);
  return answerTo(ruling, call, await consult(strategy, request));
}

/** Lets the stages make ready for an approved call. */
export async function afterApproval(call: Call, approval: Approval, { stages }: Context): Promise<Approval> {
  let current = approval;
  for (const stage of stages) current = (await stage.afterApproval?.(call, current)) ?? current;
  return current;
}
