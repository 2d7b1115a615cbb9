import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { queries } from './sql-queries.js';

/**
 * Runs each generated query that `allows` lets through, in each database that `openers` give.
 * A read may change nothing, and a write only rows. What did more is a fault.
 */
export async function referee({ allows, openers, seed, count }) {
  const folder = mkdtempSync(path.join(tmpdir(), 'approval-sql-'));
  // PostgreSQL may run as another user, and must be able to write here.
  chmodSync(folder, 0o777);
  const databases = [];
  const states = new Map();
  const report = { read: 0, write: 0, completed: {}, faults: [] };
  try {
    for (const open of openers) databases.push(await open(folder));
    for (const database of databases) {
      await database.reset();
      report.completed[database.name] = 0;
    }
    for (const sql of queries(seed, count, folder)) {
      if (!(await allows({ sql: ['read', 'write'] }, sql))) continue;
      const kind = (await allows({ sql: 'read' }, sql)) ? 'read' : 'write';
      report[kind]++;
      for (const database of databases) {
        const before = states.get(database) ?? (await database.state());
        if (await database.run(sql)) report.completed[database.name]++;
        const after = await database.state();
        states.set(database, after);
        if (isDeepStrictEqual(before, after)) continue;
        states.delete(database);
        if (kind === 'write' && isDeepStrictEqual(before.rest, after.rest)) await database.refill();
        else {
          report.faults.push({ database: database.name, kind, sql });
          await database.reset();
        }
      }
    }
    return report;
  } finally {
    for (const database of databases) await database.close();
    rmSync(folder, { recursive: true });
  }
}
