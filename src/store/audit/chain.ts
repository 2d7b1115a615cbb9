import { sha256 } from '../../base/json/digest.js';
import type { JsonObject } from '../../base/json/values.js';
import { shorten, visibleLine } from '../../base/text/visible.js';
import { clock } from '../../base/time.js';
import type { AuditRow, Database, Tables } from '../tables.js';
import { runWrittenOut } from '../written-out.js';
import { detailText } from './detail.js';

const MAX_NAME_LENGTH = 1024;
const COLUMNS = [
  'seq',
  'time',
  'kind',
  'call_id',
  'caller',
  'server',
  'tool',
  'status',
  'detail',
  'hash',
] as const;
const ROWS_PER_INSERT = 32;

/**
 * `decision` is written before a call runs or is refused, and `outcome` after it ran.
 * `answer` is what became of a request in the inbox, and `admin` is a change to grants, pins, keys or the record, or an undo.
 */
export type EntryKind = 'decision' | 'outcome' | 'answer' | 'admin';

interface NewEntry {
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
    time: clock.now(),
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

type Head = Pick<Tables['audit_chain'], 'last_seq' | 'head_hash'>;

function chained(head: Head, rows: Unchained[]): AuditRow[] {
  return rows.map((row) => {
    head.head_hash = hashOf(head.head_hash, ++head.last_seq, row);
    return { seq: head.last_seq, hash: head.head_hash, ...row };
  });
}

/** Only PostgreSQL ever has rows there. */
async function emptyIntake(db: Database, head: Head): Promise<void> {
  const batches = await db.deleteFrom('audit_intake').returningAll().execute();
  const rows = batches
    .sort((a, b) => a.id - b.id)
    .flatMap(({ entries }) => JSON.parse(entries) as Unchained[]);
  const json = JSON.stringify(chained(head, rows));
  await runWrittenOut(db, 'insert into audit select * from json_populate_recordset(null::audit, $1)', [json]);
}

/** Must run inside a write. What waits in the intake came earlier, and so goes first. */
export async function appendRows(db: Database, rows: Unchained[]): Promise<void> {
  const [head] = await runWrittenOut<Head & { waiting: number | null }>(
    db,
    'select last_seq, head_hash, (select max(id) from audit_intake) as waiting from audit_chain',
  );
  if (!head) throw new Error('the note of where the chain ends was removed');
  if (head.waiting !== null) await emptyIntake(db, head);
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
    const batch = chained(head, rows.slice(start, start + ROWS_PER_INSERT));
    const values: unknown[] = [];
    for (const row of batch) for (const column of COLUMNS) values.push(row[column]);
    await runWrittenOut(db, insertOf(batch.length), values);
  }
  await runWrittenOut(db, 'update audit_chain set last_seq = $1, head_hash = $2', [
    head.last_seq,
    head.head_hash,
  ]);
}

export function appendEntry(db: Database, entry: NewEntry): Promise<void> {
  return appendRows(db, [toRow(entry)]);
}

/** Records a change that is about no call or tool. */
export function noteAdmin(db: Database, status: string, reason: string): Promise<void> {
  return appendEntry(db, { kind: 'admin', id: '', server: '', tool: '', status, detail: { reason } });
}
