import { clock } from '../../base/time.js';
import type { Database } from '../../store/tables.js';
import { fromRow, type InboxRequest, recordAnswer } from './request.js';
import { move } from './states.js';

/** A finished request is kept this long, with no arguments, to tell a late resume what became of it. */
const KEEP_FINISHED_MS = 24 * 3600_000;

export async function expire(db: Database, request: InboxRequest): Promise<void> {
  if (request.status === 'denied') return move(db, request, 'retire');
  await move(db, request, 'expire');
  await recordAnswer(db, request, 'expired', { by: 'time' });
}

const joinable = (db: Database) => db.selectFrom('requests').where('live_key', 'is not', null);

/** When `purge` next has something to do. */
export async function nextPurge(db: Database): Promise<number> {
  const { live, finished, handle } = await db
    .selectNoFrom([
      joinable(db).select('expires_at').orderBy('expires_at').limit(1).as('live'),
      db.selectFrom('requests').select('expires_at').orderBy('expires_at').limit(1).as('finished'),
      db.selectFrom('handles').select('expires_at').orderBy('expires_at').limit(1).as('handle'),
    ])
    .executeTakeFirstOrThrow();
  return Math.min(live ?? Infinity, (finished ?? Infinity) + KEEP_FINISHED_MS, handle ?? Infinity);
}

/** Expires live requests, and deletes finished ones and handles, which may hold a paused call's arguments. */
export async function purge(db: Database): Promise<void> {
  const now = clock.now();
  for (const row of await joinable(db)
    .selectAll()
    .where('expires_at', '<=', now)
    .orderBy('expires_at')
    .execute())
    await expire(db, fromRow(row));
  await db
    .deleteFrom('requests')
    .where('expires_at', '<=', now - KEEP_FINISHED_MS)
    .execute();
  await db
    .deleteFrom('postings')
    .where('request_id', 'not in', db.selectFrom('requests').select('id'))
    .execute();
  await db.deleteFrom('handles').where('expires_at', '<=', now).execute();
}
