import { DEMAND } from '../call/ask.js';
import type { Call } from '../call/call.js';
import type { Decision } from '../call/decision.js';
import type { DeferredDialog, Dialog, DialogReply, Shown } from '../call/dialog.js';
import { IN_THE_DIALOG } from '../requests/answers.js';
import type { Channel, Respond, Showing } from '../requests/channel.js';
import { offerInDialog, stillStands } from '../requests/grants/offers.js';
import type { Inbox } from '../requests/inbox.js';
import type { Question } from '../requests/question.js';
import { type InboxRequest, isLive, type LiveRequest } from '../requests/request.js';
import { answerIn, closedByPerson, formFor } from './dialog-form.js';
import { leaveToOwnPrompt } from './own-prompt.js';

const fitsDialog = (request: InboxRequest | undefined): request is LiveRequest =>
  isLive(request) && request.status === 'open' && request.payload.ask.demand <= DEMAND.dialog;

async function dialogFor(request: LiveRequest, { isRemote }: Call): Promise<DeferredDialog> {
  const shown: Shown = {
    id: request.id,
    revision: request.revision,
    offer: await offerInDialog(request.payload),
  };
  return { form: formFor(request, !isRemote, shown.offer), shown };
}

async function passOn(reply: DialogReply, { payload }: LiveRequest, respond: Respond): Promise<Showing> {
  const { revision, offer } = reply;
  const answer = answerIn(reply);
  if (answer?.remember && !(offer && (await stillStands(offer, payload)))) answer.remember = undefined;
  if (answer && (await respond({ ...answer, revision }, IN_THE_DIALOG))) return 'taken';
  // A person who has dealt with the dialog should hear at once that it settled nothing.
  return answer || closedByPerson(reply) ? 'dismissed' : 'unseen';
}

function liveDialog(show: NonNullable<Dialog['show']>, call: Call): Channel {
  return {
    async present(request, respond, signal) {
      if (!fitsDialog(request)) return 'unseen';
      const { form, shown } = await dialogFor(request, call);
      const shownAt = performance.now();
      const response = await show(form, signal).catch(() => undefined);
      if (signal.aborted) return 'unseen';
      return passOn({ ...shown, response, elapsedMs: performance.now() - shownAt }, request, respond);
    },
  };
}

/** Asks in the client's dialog, if it has one. The request waits on the page too. */
export async function askInDialog(inbox: Inbox, question: Question): Promise<Decision> {
  const { call } = question;
  if (!call.dialog) return (await leaveToOwnPrompt(inbox, question)) ?? inbox.ask(question);
  const { show, reply } = call.dialog;
  if (show) return inbox.ask(question, liveDialog(show, call));

  const request = await inbox.open(question);
  if (reply && reply.id === request?.id && (reply.revision === request.revision || !answerIn(reply)?.allow)) {
    // A reply may overrule an approval that no call has used, so it is passed on before the answer is taken.
    const showing = isLive(request) ? await passOn(reply, request, inbox.responderFor(request)) : 'taken';
    return inbox.wait(request, question, { present: async () => showing });
  }
  if (!fitsDialog(request)) return inbox.wait(request, question);
  const dialog = await dialogFor(request, call);
  return { status: 'pending', origin: { by: 'the inbox', requestId: request.id, dialog } };
}

/** Passes on the reply that came with a call which needs no asking by now. A no still stands. */
export async function hearLateReply(inbox: Inbox, call: Call): Promise<void> {
  const reply = call.dialog?.reply;
  const answer = reply && answerIn(reply);
  if (answer && reply.id === (await inbox.requestIdOf(call)))
    await inbox.responderFor(reply)(answer, IN_THE_DIALOG);
}
