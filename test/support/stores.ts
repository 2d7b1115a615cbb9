import { afterAll, beforeAll, describe } from 'vitest';
import { lacks } from './needs.js';
import { startPostgres } from './postgres.js';
import { tempFolder } from './sandbox.js';

/** One cluster for the suite that calls this. Its members are there once the suite's tests begin. */
export function usePostgres() {
  const cluster = {} as Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    Object.assign(cluster, await startPostgres());
  });
  afterAll(() => cluster.remove?.());
  return cluster;
}

/** Runs a suite on SQLite and on PostgreSQL. It is given a function that resolves to the location of a new store. */
export function onBothStores(suite) {
  describe('SQLite', () => suite(() => `${tempFolder()}/store.db`));

  describe.skipIf(lacks('PostgreSQL'))('PostgreSQL', () => {
    const cluster = usePostgres();
    suite(() => cluster.newDatabase());
  });
}
