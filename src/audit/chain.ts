import { sha256 } from '../json/digest.js';
import { type JsonObject, stringify } from '../json/values.js';
import type { AuditRow, Database } from '../store/tables.js';
import { maskSecrets, maskText } from '../text/secrets.js';
import { visibleLine } from '../text/visible.js';

const MAX_VALUE_LENGTH = 8 * 1024;
/** Enough for the longest secret that starts before the cut. */
const MASK_OVERLAP = 4096;
const ROWS_PER_INSERT = 500;
export const CUT_MARK = '…[cut; sha256:';

/**
 * `decision` is written before a call runs or is refused, and `outcome` after it ran.
 * `answer` is what became of a request in the inbox, and `admin` is a change to grants, pins, keys or the record.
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
}

export type Unchained = Omit<AuditRow, 'seq' | 'hash'>;

function maskAndCut(value: string): string {
  if (value.length <= MAX_VALUE_LENGTH / 3 || Buffer.byteLength(value) <= MAX_VALUE_LENGTH)
    return maskText(value);
  const start = Buffer.from(maskText(value.slice(0, MAX_VALUE_LENGTH + MASK_OVERLAP))).subarray(
    0,
    MAX_VALUE_LENGTH,
  );
  return `${new TextDecoder().decode(start, { stream: true })}${CUT_MARK}${sha256(value)}]`;
}

export function toRow({ kind, id, caller = '', server, tool, status, detail }: NewEntry): Unchained {
  return {
    time: Date.now(),
    kind,
    call_id: id,
    // A database would alter or refuse some characters, and the hash would then not match.
    caller: visibleLine(caller),
    server: visibleLine(server),
    tool: visibleLine(tool),
    status,
    detail: stringify(maskSecrets(detail, maskAndCut)),
  };
}

export function hashOf(previous: string, seq: number, row: Unchained): string {
  const { time, kind, call_id, caller, server, tool, status, detail } = row;
  return sha256(
    `${JSON.stringify([previous, seq, time, kind, call_id, caller, server, tool, status])}${detail}`,
  );
}

/** Must run inside a write. */
export async function appendRows(db: Database, rows: Unchained[]): Promise<void> {
  let { head_seq: seq, head_hash: hash } = await db
    .selectFrom('audit_chain')
    .selectAll()
    .executeTakeFirstOrThrow();
  const chained = rows.map((row) => {
    hash = hashOf(hash, ++seq, row);
    return { seq, ...row, hash };
  });
  for (let start = 0; start < chained.length; start += ROWS_PER_INSERT) {
    await db
      .insertInto('audit')
      .values(chained.slice(start, start + ROWS_PER_INSERT))
      .execute();
  }
  await db.updateTable('audit_chain').set({ head_seq: seq, head_hash: hash }).execute();
}

export function appendEntry(db: Database, entry: NewEntry): Promise<void> {
  return appendRows(db, [toRow(entry)]);
}
