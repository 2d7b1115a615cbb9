import type { Store } from '../store.js';
import { catchUp } from './calls/catch-up.js';
import { presentOf } from './calls/present.js';
import { loadStories, POINTERS, type Standing } from './calls/story.js';

export type { CallState } from './calls/states.js';
export type Outcome = Standing;

/**
 * How each request's call stands or ended, whichever process has it. A request that the record does not mention yet
 * is left out. `STATES` in calls/states.ts has words for each state. Results are never recorded.
 */
export async function outcomesOf(store: Store, requestIds: string[]): Promise<Map<string, Outcome>> {
  const ids = requestIds.filter((id) => /^\w+$/.test(id));
  if (ids.length === 0) return new Map();
  await catchUp(store);
  return store.read(async (db) => {
    const rows = await db.selectFrom('history').select(POINTERS).where('request_id', 'in', ids).execute();
    const stories = await loadStories(db, rows);
    const standing = await presentOf(db, stories);
    return new Map(stories.map((story) => [story.requestId ?? '', standing(story)]));
  });
}
