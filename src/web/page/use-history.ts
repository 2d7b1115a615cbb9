import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.js';
import type { CallPage } from '../../store/audit/calls/search.js';
import { get } from './server.js';

const TYPING_MS = 200;
const REFRESH_MS = 1000;
/** A slow search is repeated less often, so that it takes a small share of the proxy's time. */
const REST_FACTOR = 5;

async function readPages(query: string, count: number): Promise<CallPage> {
  let found = await get<CallPage>(`history?${query}`);
  for (let page = 1; page < count && found.more; page++) {
    const next = await get<CallPage>(`history?${query}&before=${found.rows.at(-1)?.seq}`);
    found = { ...next, rows: [...found.rows, ...next.rows] };
  }
  return found;
}

/** Follows the first pages of History. Allowed calls wake nobody, so it looks again while the tab can be seen. */
export function useHistory(query: string, pages: number): { found?: CallPage; error?: string } {
  const [found, setFound] = useState<CallPage>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    let wanted = true;
    let timer = setTimeout(refresh, found ? TYPING_MS : 0);
    async function refresh(): Promise<void> {
      const started = performance.now();
      try {
        const latest = document.hidden ? undefined : await readPages(query, pages);
        if (!wanted) return;
        if (latest) setFound(latest);
        setError(undefined);
      } catch (thrown) {
        if (!wanted) return;
        setError(thrown instanceof TypeError ? 'the inbox cannot be reached.' : messageOf(thrown));
      }
      timer = setTimeout(refresh, Math.max(REFRESH_MS, REST_FACTOR * (performance.now() - started)));
    }
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query, pages]);
  return { found, error };
}
