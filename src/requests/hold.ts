import { DEMAND } from '../approval/ask.js';
import { type Decision, denied, type Refusal } from '../approval/decision.js';
import type { InboxOptions } from '../approval/host.js';
import { previewOf } from '../card/preview.js';
import { answerIn, closedByPerson, type Dialog, type DialogReply, formFor } from '../channels/dialog.js';
import { msUntil } from '../time.js';
import { AT_THE_TERMINAL, IN_THE_DIALOG, tryToAnswer } from './answers.js';
import { offerInDialog, stillStands } from './grants/offers.js';
import { argumentsOf, type InboxRequest, isLive, type LiveRequest } from './request.js';
import type { Requests } from './requests.js';
import type { Watcher } from './watcher.js';

export interface Hold {
  requests: Requests;
  watcher: Watcher;
  holdSeconds: number;
  canResume: boolean;
  showsFiles: boolean;
  dialog?: Dialog;
  prompt?: InboxOptions['prompt'];
  /** Aborts when the caller has gone. */
  signal?: AbortSignal;
  /** Aborts when the proxy is stopping, which ends the hold early. */
  draining: AbortSignal;
  /** The request waits and no dialog is showing. */
  onUnattended(): void;
}

function pending({ id, expires_at }: InboxRequest, canResume: boolean): Refusal {
  const minutes = Math.max(1, Math.round((expires_at - Date.now()) / 60_000));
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

/** What a call is told of a request that is no longer open. */
export function decisionFrom(request: InboxRequest): Decision {
  const { id: requestId, status, answer, payload } = request;
  if (status === 'approved' && answer && payload) {
    // What a reload let through answered no ask, and is judged like a new call.
    const answered =
      answer.demand < DEMAND.nobody
        ? undefined
        : { ...payload.ask, demand: answer.demand, byGrant: answer.grantId !== undefined };
    const origin = { by: answer.by, requestId, answered, file: payload.card.file, waitedMs: answer.waitedMs };
    return { status: 'approved', arguments: argumentsOf(payload), origin };
  }
  if (status === 'denied')
    return denied(answer?.reason && `Reason given: ${answer.reason}`, {
      by: answer?.by ?? 'the user',
      waitedMs: answer?.waitedMs,
      requestId,
    });
  if (status !== 'spent') return { status: 'expired', origin: { by: 'time', requestId } };
  return denied('An identical call has just run on this approval, which is good for one run.', {
    by: 'the approval proxy',
    requestId,
    next: "Use that call's result. Make the call again only if it really must run twice.",
  });
}

/** Passes on what came of a dialog. True when the call should answer `pending` at once. */
async function hear(
  reply: DialogReply,
  { payload }: InboxRequest,
  { requests, onUnattended }: Hold,
): Promise<boolean> {
  const { id, revision, offer } = reply;
  const answer = answerIn(reply);
  if (answer?.remember && !(offer && payload && (await stillStands(offer, payload))))
    answer.remember = undefined;
  if (answer && (await tryToAnswer(requests.store, id, { ...answer, revision }, IN_THE_DIALOG))) return false;
  if ((await requests.find(id))?.status !== 'open') return false;
  onUnattended();
  // A person who has dealt with the dialog should hear at once that it settled nothing. A repeat is held, so that no model spins.
  return (answer !== undefined || closedByPerson(reply)) && (await requests.dismiss(id)) === 1;
}

const fitsDialog = (request: InboxRequest): request is LiveRequest =>
  isLive(request) && request.status === 'open' && request.payload.ask.demand <= DEMAND.dialog;

/** Keeps a call waiting for its request's answer, with a dialog if there is one. */
export async function holdCall(request: InboxRequest, hold: Hold): Promise<Decision> {
  const { id, revision } = request;
  const { requests, dialog, signal } = hold;
  const over = new AbortController();
  const stop = AbortSignal.any([over.signal, ...(signal ? [signal] : [])]);
  const end = () => over.abort();
  let unattended = request.status === 'open';

  if (dialog && 'defer' in dialog) {
    const reply = dialog.takeReply();
    if (reply?.id === id && (reply.revision === revision || !answerIn(reply)?.allow)) {
      unattended = false;
      if (await hear(reply, request, hold)) end();
    } else if (fitsDialog(request)) {
      const offer = await offerInDialog(request.payload);
      await dialog.defer(formFor(request, hold.showsFiles, offer), { id, revision, offer });
      return { status: 'pending', origin: { by: 'the inbox', requestId: id, interim: true } };
    }
  } else if (dialog && fitsDialog(request)) {
    const offer = await offerInDialog(request.payload);
    const shownAt = performance.now();
    unattended = false;
    dialog
      .show(formFor(request, hold.showsFiles, offer), stop)
      .catch(() => undefined)
      .then(
        (response) =>
          !stop.aborted &&
          hear({ id, revision, offer, response, elapsedMs: performance.now() - shownAt }, request, hold),
      )
      .then((atOnce) => atOnce && end(), end);
  } else if (hold.prompt && isLive(request) && unattended) {
    unattended = false;
    hold
      .prompt(previewOf({ caller: request.caller, ...request.payload }), stop)
      .then((answer) => answer && tryToAnswer(requests.store, id, { ...answer, revision }, AT_THE_TERMINAL))
      .catch(end);
  }
  if (unattended) hold.onUnattended();

  const timer = setTimeout(end, Math.min(hold.holdSeconds * 1000, msUntil(request.expires_at)));
  hold.draining.addEventListener('abort', end);
  if (hold.draining.aborted) end();
  try {
    for (;;) {
      await hold.watcher.whileOpen(id, stop);
      if (signal?.aborted) return pending(request, hold.canResume);
      const claimed = (await requests.claim(id, signal)) ?? { ...request, status: 'expired' };
      if (claimed.status !== 'open') return decisionFrom(claimed);
      if (!stop.aborted) continue;
      if (hold.prompt || (dialog && 'show' in dialog)) hold.onUnattended();
      return pending(claimed, hold.canResume);
    }
  } finally {
    clearTimeout(timer);
    hold.draining.removeEventListener('abort', end);
    end();
  }
}
