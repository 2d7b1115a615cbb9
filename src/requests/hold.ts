import { clock, msUntil } from '../time.js';
import { tryToAnswer } from './answers.js';
import type { Channel, Respond } from './channel.js';
import { type InboxRequest, isLive, type LiveRequest } from './request.js';
import type { Requests } from './requests.js';
import type { Watcher } from './watcher.js';

interface Hold {
  requests: Requests;
  watcher: Watcher;
  seconds: number;
  /** Where the strategy asks. */
  channel?: Channel;
  /** How a person is told of a request that nobody is looking at. */
  announcers: Channel[];
  /** Aborts when the caller has gone. */
  signal?: AbortSignal;
  /** Aborts when the proxy is stopping, which ends the hold early. */
  draining: AbortSignal;
  onError(error: unknown): void;
}

export function responderFor(
  { store }: Requests,
  { id, revision }: { id: string; revision: number },
): Respond {
  return (answer, answerer) => tryToAnswer(store, id, { revision, ...answer }, answerer);
}

async function show(
  request: LiveRequest,
  hold: Hold,
  over: AbortController,
  stop: AbortSignal,
): Promise<void> {
  const { requests, channel } = hold;
  const respond = responderFor(requests, request);
  const showing = (await channel?.present(request, respond, stop)) ?? 'unseen';
  if (showing === 'taken' || hold.signal?.aborted) return;
  if (channel && (await requests.find(request.id))?.status !== 'open') return;
  const announced = Promise.all(
    hold.announcers.map((announcer) => announcer.present(request, respond, stop)),
  );
  // A repeat is held, so that no model spins.
  if (showing === 'dismissed' && (await requests.dismiss(request.id)) === 1) over.abort();
  await announced;
}

/** Shows a request, and keeps its call waiting. Resolves to the request as the call took it: answered, or still open. */
export async function holdCall(request: InboxRequest, hold: Hold): Promise<InboxRequest> {
  const { requests, signal, draining } = hold;
  const over = new AbortController();
  const stop = AbortSignal.any([over.signal, ...(signal ? [signal] : [])]);
  const end = () => over.abort();
  if (isLive(request) && request.status === 'open')
    show(request, hold, over, stop).catch((error) => {
      if (!draining.aborted) hold.onError(error);
      end();
    });

  const cancel = clock.after(Math.min(hold.seconds * 1000, msUntil(request.expires_at)), end);
  draining.addEventListener('abort', end);
  if (draining.aborted) end();
  try {
    for (;;) {
      await hold.watcher.whileOpen(request.id, stop);
      if (signal?.aborted) return { ...request, status: 'open' };
      const claimed = (await requests.claim(request.id, signal)) ?? { ...request, status: 'expired' };
      if (claimed.status !== 'open' || stop.aborted) return claimed;
    }
  } finally {
    cancel();
    draining.removeEventListener('abort', end);
    end();
  }
}
