import { DEMAND } from '../call/ask.js';
import { type Decision, denied, type Refusal, THE_PROXY } from '../call/decision.js';
import { clock } from '../time.js';
import { argumentsOf, type InboxRequest } from './request.js';

function pending({ id, expires_at }: InboxRequest, canResume: boolean): Refusal {
  const minutes = Math.max(1, Math.round((expires_at - clock.now()) / 60_000));
  const resume = canResume ? `call resume_approval with {"requestId": "${id}"}, or ` : '';
  return {
    status: 'pending',
    reason: `Request ${id} stays open in the user's approval inbox for ${minutes} min.`,
    origin: {
      by: 'the inbox',
      requestId: id,
      next: `Tell the user that it is waiting there. When they have answered, ${resume}repeat the identical call. Do not try another way to do the same thing.`,
    },
  };
}

/** What a call is told of its request. */
export function decisionFrom(request: InboxRequest, canResume = false): Decision {
  const { id: requestId, status, answer, payload } = request;
  if (status === 'open') return pending(request, canResume);
  if (status === 'approved' && answer && payload) {
    // What a reload let through answered no ask, and is judged like a new call.
    const answered =
      answer.demand < DEMAND.nobody
        ? undefined
        : { ...payload.ask, demand: answer.demand, byGrant: answer.grantId !== undefined };
    const origin = {
      by: answer.by,
      requestId,
      answered,
      file: payload.card.file,
      scriptStamp: payload.card.scriptStamp,
      waitedMs: answer.waitedMs,
    };
    return { status: 'approved', arguments: argumentsOf(payload), origin };
  }
  if (status === 'denied')
    return denied(answer?.reason && `Reason given: ${answer.reason}`, {
      by: answer?.by ?? 'the user',
      waitedMs: answer?.waitedMs,
      isTyped: answer !== undefined && answer.demand > DEMAND.nobody,
      requestId,
    });
  if (status !== 'spent') return { status: 'expired', origin: { by: 'time', requestId } };
  return denied('An identical call has just run on this approval, which is good for one run.', {
    by: THE_PROXY,
    requestId,
    next: "Use that call's result. Make the call again only if it really must run twice.",
  });
}
