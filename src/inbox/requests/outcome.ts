import { clock } from '../../base/time.js';
import { DEMAND } from '../../call/ask.js';
import { type Decision, denied, type Refusal } from '../../call/decision.js';
import { argumentsOf, type InboxRequest } from './request.js';

function pending({ id, expires_at }: InboxRequest, canResume: boolean): Refusal {
  const minutes = Math.max(1, Math.round((expires_at - clock.now()) / 60_000));
  const resume = canResume ? `call resume_approval with {"requestId": "${id}"}, or ` : '';
  return {
    status: 'pending',
    reason: `Request ${id} stays open in the user's approval inbox for ${minutes} min.`,
    by: 'the inbox',
    requestId: id,
    next: `Tell the user that it is waiting there. When they have answered, ${resume}repeat the identical call. Do not try another way to do the same thing.`,
  };
}

/** What a call is told of its request. */
export function decisionFrom(request: InboxRequest, canResume = false): Decision {
  const { id: requestId, status, answer, payload } = request;
  const decided = { by: answer?.by ?? 'the user', requestId, waitedMs: answer?.waitedMs };
  if (status === 'open') return pending(request, canResume);
  if (status === 'approved' && answer && payload) {
    const { file, scriptStamp } = payload.card;
    const ask = { ...payload.ask, demand: answer.demand, byGrant: answer.grantId !== undefined };
    // What a reload let through answered no ask, and is judged like a new call.
    const answered = answer.demand < DEMAND.nobody ? undefined : { ask, file, scriptStamp };
    return { status: 'approved', arguments: argumentsOf(payload), answered, ...decided };
  }
  if (status === 'denied') {
    const isTyped = answer !== undefined && answer.demand > DEMAND.nobody;
    return denied(answer?.reason && `Reason given: ${answer.reason}`, { ...decided, isTyped });
  }
  if (status !== 'spent') return { status: 'expired', by: 'time', requestId };
  return denied('An identical call has just run on this approval, which is good for one run.', {
    requestId,
    next: "Use that call's result. Make the call again only if it really must run twice.",
  });
}
