import { useEffect } from 'preact/hooks';
import type { Outcome } from '../../store/audit/outcomes.js';
import { get } from './server.js';
import { dispatch } from './use-work.js';
import { type Entry, idsOf } from './work.js';

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 2000;
const MAX_IDS = 100;
const UNFINISHED = ['waiting', 'approved', 'running', 'paused'];

/** Follows the calls of the cards that have left, until each has ended. The end of a call sends no event. */
export function useOutcomes(entries: Entry[]): void {
  const followed = entries.filter(
    ({ leftAt, outcome }) => leftAt !== undefined && UNFINISHED.includes(outcome?.state ?? 'waiting'),
  );
  const ids = idsOf(followed.slice(-MAX_IDS)).join();
  useEffect(() => {
    let wanted = ids !== '';
    (async () => {
      for (let wait = FIRST_WAIT_MS; wanted; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
        const outcomes = await get<Record<string, Outcome>>(`requests/outcomes?ids=${ids}`).catch(() => ({}));
        if (wanted) dispatch({ type: 'outcomes', outcomes });
        await new Promise((resolve) => setTimeout(resolve, wait));
      }
    })();
    return () => {
      wanted = false;
    };
  }, [ids]);
}
