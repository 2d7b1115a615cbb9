import { messageOf } from '../../base/errors.js';
import { clock, msUntil } from '../../base/time.js';
import { previewOf } from '../card/preview.js';
import { tryToAnswer } from './answers.js';
import type { Channel, Showing } from './channel.js';
import type { Inbox } from './inbox.js';
import { type InboxRequest, isLive, type LiveRequest } from './request.js';

/** Shows a request until `signal` aborts. */
export type Show = (request: LiveRequest, signal: AbortSignal) => Promise<Showing>;

export function showOn(channel: Channel, demand: number, { requests, log, inboxUrl }: Inbox): Show {
  return (request, signal) => {
    const { id, revision, caller, payload, expires_at } = request;
    const isOpen = (now?: InboxRequest) => isLive(now) && now.status === 'open';
    return channel.present(
      {
        id,
        inboxUrl,
        preview: previewOf({ caller, ...payload }),
        expiresAt: new Date(expires_at).toISOString(),
        isNew: requests.meetsFirstTime(request),
        isOpen: () => requests.find(id).then(isOpen),
        answer: ({ allow, reason }) =>
          tryToAnswer(
            requests.store,
            id,
            { allow: allow === true, reason, revision },
            { by: channel.by, demand },
          ),
        warn: (message) => log.warn(message),
      },
      signal,
    );
  };
}

/** Shows a request, and keeps its call waiting. Resolves to the request as the call took it: answered, or still open. */
export async function holdCall(
  request: InboxRequest,
  inbox: Inbox,
  show?: Show,
  gone?: AbortSignal,
): Promise<InboxRequest> {
  const { requests, watcher, draining, config, log } = inbox;
  const over = new AbortController();
  const stop = AbortSignal.any([over.signal, ...(gone ? [gone] : [])]);
  const end = () => over.abort();

  async function present(open: LiveRequest): Promise<void> {
    const showing = (await show?.(open, stop)) ?? 'unseen';
    if (showing === 'taken' || gone?.aborted) return;
    if (show && (await requests.find(open.id))?.status !== 'open') return;
    const notifying = inbox.notify(open);
    // A repeat is held, so that no model spins.
    if (showing === 'dismissed' && (await requests.dismiss(open.id)) === 1) end();
    await notifying;
  }

  if (isLive(request) && request.status === 'open')
    present(request).catch((error) => {
      if (!draining.aborted) log.error(`Request ${request.id} could not be shown: ${messageOf(error)}`);
      end();
    });
  const cancel = clock.after(Math.min(config.holdSeconds * 1000, msUntil(request.expires_at)), end);
  draining.addEventListener('abort', end);
  if (draining.aborted) end();
  try {
    for (;;) {
      await watcher.whileOpen(request.id, stop);
      if (gone?.aborted) return { ...request, status: 'open' };
      const claimed = (await requests.claim(request.id, gone)) ?? { ...request, status: 'expired' };
      if (claimed.status !== 'open' || stop.aborted) return claimed;
    }
  } finally {
    cancel();
    draining.removeEventListener('abort', end);
    end();
  }
}
