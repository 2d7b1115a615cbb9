import type { DialogReply } from '../../call/door.js';
import type { Store } from '../../store/store.js';
import { IN_THE_DIALOG, tryToAnswer } from '../requests/answers.js';
import type { Showing } from '../requests/channel.js';
import { stillStands } from '../requests/grants/offers.js';
import type { LiveRequest } from '../requests/request.js';
import { answerIn, closedByPerson } from './dialog-form.js';

/** A person who has dealt with the dialog should hear at once that it settled nothing. */
export const showingOf = (reply: DialogReply): Showing =>
  answerIn(reply) || closedByPerson(reply) ? 'dismissed' : 'unseen';

/** Answers the request as the dialog did. False if that settled nothing. */
export async function passOn(
  store: Store,
  reply: DialogReply,
  { id, payload }: LiveRequest,
): Promise<boolean> {
  const { revision, offer } = reply;
  const answer = answerIn(reply);
  if (answer?.remember && !(offer && (await stillStands(offer, payload)))) answer.remember = undefined;
  return answer !== undefined && tryToAnswer(store, id, { ...answer, revision }, IN_THE_DIALOG);
}
