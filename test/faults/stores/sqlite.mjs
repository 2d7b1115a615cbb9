import path from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { until } from '../support.mjs';

/** The campaign's hold on an SQLite store. */
export function sqliteStore(folder) {
  const location = path.join(folder, 'state', 'store.db');

  async function between(breakIt, mendIt, meanwhile) {
    const db = new DatabaseSync(location, { timeout: 10 });
    const execute = (sql) =>
      until(`the store to take "${sql}"`, () => {
        try {
          db.exec(sql);
          return true;
        } catch (error) {
          if (!/locked/.test(error.message)) throw error;
          return false;
        }
      });
    try {
      await execute(breakIt);
      await meanwhile().finally(() => execute(mendIt));
    } finally {
      db.close();
    }
  }

  return {
    location,
    outcomeWhenLocked: 'store locked',
    whileFailing: (statement, table, meanwhile) =>
      between(
        `create trigger fault before ${statement} on ${table} begin select raise(abort, 'disk is full'); end`,
        'drop trigger fault',
        meanwhile,
      ),
    whileLocked: (meanwhile) => between('begin immediate', 'rollback', meanwhile),
    // The file goes with the campaign's folder.
    async close() {},
  };
}
