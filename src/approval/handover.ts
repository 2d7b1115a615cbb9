import type { Call } from '../call/call.js';
import type { Decision } from '../call/decision.js';
import type { Finding } from '../policy/verdict.js';
import type { Context } from './context.js';
import { type ApprovalRequest, INSIDE } from './request.js';

const MAX_HANDOVERS = 8;

const NEEDS_PERSON: Finding<never> = {
  id: 'handover',
  action: 'ask',
  label: 'a handover',
  needsPerson: true,
};

/**
 * One strategy's `doApprove()` has called another's `approve()`. The proxy's rules have spoken, so only that
 * strategy's own apply. It may use the inbox, and what needed a person still does.
 */
export async function takeOver(
  request: ApprovalRequest,
  own: Context,
  decide: (call: Call, context: Context) => Promise<Decision>,
): Promise<Decision> {
  const { question, inbox, handovers } = request[INSIDE];
  if (handovers >= MAX_HANDOVERS) throw new Error('the strategies keep handing the call to each other');
  const stages = question.ask.needsPerson
    ? [...own.stages, { findings: async () => [NEEDS_PERSON] }]
    : own.stages;
  const decision = await decide(
    { ...question.call, arguments: request.arguments, sent: undefined, wasAsked: false },
    { regime: own.regime, stages, inbox, handedOver: { question, inbox, handovers: handovers + 1 } },
  );
  // The first strategy may have changed the arguments, and those are what this one approved.
  return decision.status === 'approved'
    ? { ...decision, arguments: decision.arguments ?? request.arguments }
    : decision;
}
