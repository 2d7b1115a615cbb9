import { CompiledQuery } from 'kysely';
import { sha256 } from '../json/digest.js';
import type { JsonObject } from '../json/values.js';
import type { AuditRow, Database, Tables } from '../store/tables.js';
import { shorten, visibleLine } from '../text/visible.js';
import { detailText } from './detail.js';

const MAX_NAME_LENGTH = 1024;
const COLUMNS = ['seq', 'time', 'kind', 'call_id', 'caller', 'server', 'tool', 'status', 'detail', 'hash'];
const ROWS_PER_INSERT = 32;

/**
 * `decision` is written before a call runs or is refused, and `outcome` after it ran.
 * `answer` is what became of a request in the inbox, and `admin` is a change to grants, pins, keys or the record, or an undo.
 */
export type EntryKind = 'decision' | 'outcome' | 'answer' | 'admin';

export interface NewEntry {
  kind: EntryKind;
  /** The call's id, or for an answer the request's. */
  id: string;
  caller?: string;
  server: string;
  tool: string;
  status: string;
  detail: JsonObject;
  /** The detail's reason is a person's own words, which are not masked. */
  typed?: boolean;
}

export type Unchained = Omit<AuditRow, 'seq' | 'hash'>;

const nameOf = (text: string) => visibleLine(shorten(text, MAX_NAME_LENGTH));

export function toRow({ kind, id, caller = '', server, tool, status, detail, typed }: NewEntry): Unchained {
  return {
    time: Date.now(),
    kind,
    call_id: id,
    // A database would alter or refuse some characters, and the hash would then not match.
    caller: nameOf(caller),
    server: nameOf(server),
    tool: nameOf(tool),
    status,
    detail: detailText(detail, typed),
  };
}

export function hashOf(previous: string, seq: number, row: Unchained): string {
  const { time, kind, call_id, caller, server, tool, status, detail } = row;
  return sha256(
    `${JSON.stringify([previous, seq, time, kind, call_id, caller, server, tool, status])}${detail}`,
  );
}

const inserts: string[] = [];

function insertOf(count: number): string {
  const placesOf = (row: number) => COLUMNS.map((_, column) => `$${row * COLUMNS.length + column + 1}`);
  inserts[count] ??=
    `insert into audit (${COLUMNS}) values ${Array.from({ length: count }, (_, row) => `(${placesOf(row)})`)}`;
  return inserts[count];
}

/** Must run inside a write. Every call waits for this, so its SQL is written out and not built each time. */
export async function appendRows(db: Database, rows: Unchained[]): Promise<void> {
  const run = <Row>(text: string, values: unknown[] = []) =>
    db.executeQuery<Row>(CompiledQuery.raw(text, values));
  const [head] = (await run<Tables['audit_chain']>('select head_seq, head_hash from audit_chain')).rows;
  if (!head) throw new Error('the note of where the chain ends was removed');
  let { head_seq: seq, head_hash: hash } = head;
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
    const batch = rows.slice(start, start + ROWS_PER_INSERT);
    const values: unknown[] = [];
    for (const row of batch) {
      hash = hashOf(hash, ++seq, row);
      values.push(
        seq,
        row.time,
        row.kind,
        row.call_id,
        row.caller,
        row.server,
        row.tool,
        row.status,
        row.detail,
        hash,
      );
    }
    await run(insertOf(batch.length), values);
  }
  await run('update audit_chain set head_seq = $1, head_hash = $2', [seq, hash]);
}

export function appendEntry(db: Database, entry: NewEntry): Promise<void> {
  return appendRows(db, [toRow(entry)]);
}
