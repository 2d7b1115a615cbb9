import { clock } from '../base/time.js';
import type { Database } from './tables.js';

/** A client that refuses a call itself, or is closed, never says so. */
export const RUNS_FOR_MS = 3600_000;

/** Which of these calls a client is running, with no process of ours left to say so. */
export async function runningInClients(db: Database, ids: string[]): Promise<Set<string>> {
  const rows = await db
    .selectFrom('hook_calls')
    .select('id')
    .where('id', 'in', ids)
    .where('started_at', '>', clock.now() - RUNS_FOR_MS)
    .execute();
  return new Set(rows.map(({ id }) => id));
}
