import { afterAll, beforeAll, describe } from 'vitest';
import { lacks } from './needs.js';
import { startPostgres } from './postgres.js';
import { tempFolder } from './sandbox.js';

/** Runs a suite on SQLite and on PostgreSQL. It is given a function that resolves to the location of a new store. */
export function onBothStores(suite) {
  describe('SQLite', () => suite(() => `${tempFolder()}/store.db`));

  describe.skipIf(lacks('PostgreSQL'))('PostgreSQL', () => {
    let cluster: Awaited<ReturnType<typeof startPostgres>>;
    beforeAll(async () => {
      cluster = await startPostgres();
    });
    afterAll(() => cluster?.remove());
    suite(() => cluster.newDatabase());
  });
}
