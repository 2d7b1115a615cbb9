import { CompiledQuery } from 'kysely';
import type { Database } from './tables.js';

/**
 * Runs SQL that every call waits for, where building the statement would cost more than running it.
 * Its parameters are numbered in order, and each is used once.
 */
export async function runWrittenOut<Row>(db: Database, text: string, values: unknown[] = []): Promise<Row[]> {
  return (await db.executeQuery<Row>(CompiledQuery.raw(text, values))).rows;
}
