import { useEffect, useRef, useState } from 'preact/hooks';
import type { InboxState, RequestState, RequestView } from '../views.js';
import { get, listen, SignedOut } from './server.js';
import { onSignInChange } from './sign-in.js';
import { dispatch } from './use-work.js';
import type { Item } from './work.js';

const RECONNECT_MS = 500;

export interface Inbox extends Omit<InboxState, 'requests'> {
  /** How many requests are past the first `limit`. */
  hidden: number;
  open: number;
  /** Add to this machine's clock to get the server's. */
  skew: number;
}

type Connection = 'connecting' | 'connected' | 'lost' | 'signed out';

/** Follows the inbox, fetching each card only when it is new or has changed. */
export function useInbox(limit: number): { inbox?: Inbox; connection: Connection } {
  const [inbox, setInbox] = useState<Inbox>();
  const [connection, setConnection] = useState<Connection>('connecting');
  const views = useRef(new Map<string, Item>());
  const [signIns, setSignIns] = useState(0);
  useEffect(() => onSignInChange(() => setSignIns((count) => count + 1)), []);

  useEffect(() => {
    const stop = new AbortController();
    let queue = Promise.resolve();
    let queued = false;

    async function load(): Promise<void> {
      queued = false;
      const { requests, ...state } = await get<InboxState>('state');
      const shown = requests.slice(0, limit);
      const known = views.current;
      const stale = shown.filter(({ id, version }) => known.get(id)?.version !== version);
      for (let start = 0; start < stale.length; start += 50) {
        const batch = stale.slice(start, start + 50);
        for (const view of await get<RequestView[]>(`requests?ids=${batch.map(({ id }) => id)}`)) {
          known.set(view.id, { ...(batch.find(({ id }) => id === view.id) as RequestState), ...view });
        }
      }
      const items = shown.flatMap((request) =>
        known.has(request.id) ? { ...(known.get(request.id) as Item), ...request } : [],
      );
      views.current = new Map(items.map((item) => [item.id, item]));
      if (stop.signal.aborted) return;
      const open = requests.filter(({ status }) => status === 'open').length;
      dispatch({ type: 'sync', items });
      setInbox({ ...state, open, hidden: requests.length - shown.length, skew: state.now - Date.now() });
      setConnection('connected');
    }

    function failed(error: unknown): void {
      if (stop.signal.aborted) return;
      setConnection(error instanceof SignedOut ? 'signed out' : 'lost');
      if (!(error instanceof SignedOut)) return;
      views.current = new Map();
      setInbox(undefined);
      dispatch({ type: 'forget' });
    }
    const refresh = () => {
      if (!queued) queue = queue.then(load).catch(failed);
      queued = true;
    };
    (async () => {
      while (!stop.signal.aborted) {
        const error = await listen(refresh, stop.signal).catch((thrown) => thrown);
        failed(error);
        await new Promise((resolve) =>
          setTimeout(resolve, error instanceof SignedOut ? 10 * RECONNECT_MS : RECONNECT_MS),
        );
      }
    })();
    return () => stop.abort();
  }, [limit, signIns]);

  return { inbox, connection };
}
