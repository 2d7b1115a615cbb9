import type { Database, PinRow } from '../../../store/tables.js';

export const refusalMark = ({ server, digest }: PinRow) => `refused:${server}:${digest}`;

/** For each tool, the definition that was listed last. */
export function currentOf(rows: PinRow[]): PinRow[] {
  const inOrder = rows.toSorted((a, b) => a.seen_at - b.seen_at);
  return [...new Map(inOrder.map((row) => [`${row.server}\n${row.tool}`, row])).values()];
}

/** A definition that its server has dropped is not offered. */
export const offeredIn = (rows: PinRow[]) =>
  currentOf(rows).filter(({ accepted_at }) => accepted_at === null);

export const rowsOfChangedTools = (db: Database) =>
  db
    .selectFrom('pins')
    .selectAll()
    .where('tool', 'in', db.selectFrom('pins').select('tool').where('accepted_at', 'is', null))
    .execute();
