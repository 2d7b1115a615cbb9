import { CompiledQuery } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { STORE_VERSION } from '../../src/store/migrations.js';
import { openPostgres } from '../../src/store/postgres.js';
import { openSqlite } from '../../src/store/sqlite.js';
import { openStore } from '../../src/store/store.js';
import { connect, textOf } from '../support/client.js';
import { Sandbox } from '../support/sandbox.js';
import { onBothStores } from '../support/stores.js';
import { isPostgres, query, restore } from './fixtures/files.js';

/** Formats 1 and 2 do not check the format as they write. They record a call before they run it, in one of these ways. */
const RECORDING = {
  1: ["update audit_chain set head_seq = 1000, head_hash = 'x'"],
  2: [
    "update audit_chain set head_seq = 1000, head_hash = 'x', writes = writes + 1",
    "insert into audit_intake (batch) values ('[]')",
  ],
};
const UNDONE = new Error('undone');

onBothStores((newLocation) => {
  test.each([1, 2])(
    'a process of format %i can record no call once the store is migrated',
    async (format) => {
      const location = await newLocation();
      await restore(format, location);
      const old = isPostgres(location) ? openPostgres(location) : openSqlite(location);
      onTestFinished(() => old.close());
      async function expectEachWrite(outcome) {
        for (const text of RECORDING[format]) {
          const write = old.locked(async (db) => {
            await db.executeQuery(CompiledQuery.raw(text));
            throw UNDONE;
          });
          await expect(write, text).rejects.toThrow(outcome);
        }
      }

      await expectEachWrite(UNDONE);
      const store = await openStore(location);
      onTestFinished(() => store.close());
      await store.ready();
      await expectEachWrite(/column/);
    },
  );

  test('a running proxy runs nothing more once a newer release has upgraded the store', async () => {
    const store = await newLocation();
    const box = new Sandbox({ store, default: 'allow' });
    const client = await connect(box);
    await client.call('echo', { n: 1 });
    await query(store, `update store_version set version = ${STORE_VERSION + 1}`);
    expect(textOf(await client.call('echo', { n: 2 }))).toContain('newer release');
    expect(box.runs.map(({ args }) => args.n)).toEqual([1]);
  });
});
