import { DEMAND } from '../../call/ask.js';
import type { Call } from '../../call/call.js';
import type { Decision } from '../../call/decision.js';
import type { DeferredDialog, Dialog } from '../../call/door.js';
import type { Desk } from '../requests/desk.js';
import { offerInDialog } from '../requests/grants/offers.js';
import type { Show } from '../requests/hold.js';
import { type InboxRequest, isLive, type LiveRequest, type Question } from '../requests/request.js';
import { answerIn, formFor } from './dialog-form.js';
import { passOn, showingOf } from './dialog-reply.js';
import { promptFor } from './own-prompt.js';

const fitsDialog = (request: InboxRequest | undefined): request is LiveRequest =>
  isLive(request) && request.status === 'open' && request.payload.ask.demand <= DEMAND.dialog;

async function dialogFor(request: LiveRequest, { isRemote }: Call): Promise<DeferredDialog> {
  const shown = { id: request.id, revision: request.revision, offer: await offerInDialog(request.payload) };
  return { form: formFor(request, !isRemote, shown.offer), shown };
}

function liveDialog(show: NonNullable<Dialog['show']>, { call, requests }: Desk): Show {
  return async (request, signal) => {
    if (!fitsDialog(request)) return 'unseen';
    const { form, shown } = await dialogFor(request, call);
    const shownAt = performance.now();
    const response = await show(form, signal).catch(() => undefined);
    if (signal.aborted) return 'unseen';
    const reply = { ...shown, response, elapsedMs: performance.now() - shownAt };
    return (await passOn(requests.store, reply, request)) ? 'taken' : showingOf(reply);
  };
}

/** Asks in the client's own prompt or dialog, if it has one. With a dialog, the request waits on the page too. */
export async function askInClient(desk: Desk, question: Question): Promise<Decision> {
  const { dialog, hasOwnPrompt } = desk.door;
  const prompted = hasOwnPrompt && !desk.isWaiting && promptFor(question);
  if (prompted) return prompted;

  const request = await desk.open(question);
  if (!dialog || !fitsDialog(request)) return desk.hold(request);
  const { show, reply } = dialog;
  if (show) return desk.hold(request, liveDialog(show, desk));
  // The dialog is shown again only if its yes was to a card that has changed since.
  if (reply?.id === request.id && (reply.revision === request.revision || !answerIn(reply)?.allow))
    return desk.hold(request, async () => showingOf(reply));
  return {
    status: 'deferred',
    by: 'the inbox',
    requestId: request.id,
    dialog: await dialogFor(request, desk.call),
  };
}
