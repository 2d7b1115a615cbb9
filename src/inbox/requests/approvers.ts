import { clock } from '../../base/time.js';
import { deleteCredentials, listCredentials } from '../../store/credentials.js';
import type { Store } from '../../store/store.js';
import type { Database } from '../../store/tables.js';
import { deleteGrantsOf } from './grants/grants.js';
import { fromRow, isLive, recordAnswer } from './request.js';
import { move } from './states.js';

/** The approvers who can sign in. */
export async function keyHolders(store: Store): Promise<string[]> {
  return (await listCredentials(store))
    .filter(
      ({ role, expires_at }) => role === 'approver' && (expires_at === null || expires_at > clock.now()),
    )
    .map(({ name }) => name);
}

async function withdrawVotes(db: Database, name: string, by: string): Promise<void> {
  const rows = await db
    .selectFrom('requests')
    .selectAll()
    .where('status', 'in', ['open', 'approved'])
    .execute();
  for (const request of rows.map(fromRow).filter(isLive)) {
    const { allowedBy = [] } = request.payload;
    if (!allowedBy.includes(name)) continue;
    const payload = { ...request.payload, allowedBy: allowedBy.filter((other) => other !== name) };
    await move(db, request, 'reopen', { payload });
    await recordAnswer(db, request, 'withdrawn', { by });
  }
}

/** The key may have been stolen, so nothing that it allowed lets another call through. */
export function revokeApprover(store: Store, name: string): Promise<{ tokens: number; grants: number }> {
  const by = `the revoking of ${name}'s key`;
  return store.change(async (db) => {
    const tokens = await deleteCredentials(db, 'approver', name);
    if (tokens === 0) return { tokens, grants: 0 };
    await withdrawVotes(db, name, by);
    return { tokens, grants: await deleteGrantsOf(db, name, by) };
  });
}
