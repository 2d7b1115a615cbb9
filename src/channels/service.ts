import { DEMAND } from '../approval/ask.js';
import type { OpenedRequest } from '../approval/host.js';
import type { Log } from '../log.js';
import { AnswerError, type Answerer, answerRequest } from '../requests/answers.js';
import { type InboxRequest, isLive, loadRequest } from '../requests/request.js';
import type { Store } from '../store/store.js';

export const THE_SERVICE: Answerer = { by: 'the approval service', demand: DEMAND.nobody };

/** A service answers the request as it was first sent, so its answer is void after any change or withdrawal. */
export const AS_FIRST_SENT = 1;

/** What a strategy that asks a service may do with the request that it opened. */
export function openedFor(
  store: Store,
  { id, expires_at }: InboxRequest,
  inboxUrl: string | undefined,
  log: Log,
  alert: () => void,
): OpenedRequest {
  let alerted = false;
  return {
    id,
    expiresAt: expires_at,
    callbackUrl: inboxUrl && `${inboxUrl}/callback/${id}`,
    async isOpen() {
      const request = await store.read((db) => loadRequest(db, id));
      return isLive(request) && request.status === 'open';
    },
    async answer(allow, reason) {
      await answerRequest(store, id, { allow, reason, revision: AS_FIRST_SENT }, THE_SERVICE).catch(
        (error) => {
          if (!(error instanceof AnswerError)) throw error;
        },
      );
    },
    leaveToPerson(why) {
      log.warn(why);
      if (!alerted) alert();
      alerted = true;
    },
  };
}
