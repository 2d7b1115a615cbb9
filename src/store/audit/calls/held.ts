import { sql } from 'kysely';
import { parseStored } from '../../../base/json/parse.js';
import type { Database } from '../../tables.js';
import { toRow } from '../chain.js';
import { CUT_MARK } from '../detail.js';
import { toEntry } from '../history.js';
import type { Story } from './story.js';

type Held = { original: unknown; edited?: unknown };

const MAX_HELD = 100;
/** History is read every second, and a request may be of any size. */
const MAX_PAYLOAD_BYTES = 100_000;
const TOO_LARGE = { '…': `${CUT_MARK}its card has the arguments]` };

/** The calls in their first hold, of which the record has nothing yet, as it would have them. Newest first. */
export async function heldStories(db: Database, seq: number): Promise<Story[]> {
  const rows = await db
    .selectFrom('requests')
    .select(['id', 'caller', 'server', 'tool', 'created_at'])
    .select(
      sql<string | null>`case when octet_length(payload) <= ${MAX_PAYLOAD_BYTES} then payload end`.as(
        'payload',
      ),
    )
    .where('status', 'in', ['open', 'approved'])
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom('history').select('seq').whereRef('request_id', '=', 'requests.id'))),
    )
    .orderBy('created_at', 'desc')
    .limit(MAX_HELD)
    .execute();
  return rows.map(({ payload, created_at, ...names }) => {
    const held = payload ? parseStored<Held & { kept?: Held }>(payload) : undefined;
    const { original = TOO_LARGE, edited } = held?.kept ?? held ?? {};
    const detail = { arguments: original, edited };
    const row = toRow({ ...names, kind: 'decision', status: 'pending', detail });
    return { requestId: names.id, first: toEntry({ ...row, time: created_at, seq, hash: '' }) };
  });
}
