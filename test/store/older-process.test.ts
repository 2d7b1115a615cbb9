import { CompiledQuery } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../src/app/config/load.js';
import { checkPins } from '../../src/approval/stages/pins/pins.js';
import { shelfOf } from '../../src/approval/stages/pins/shelves.js';
import { openPostgres } from '../../src/store/postgres.js';
import { openSqlite } from '../../src/store/sqlite.js';
import { openStore } from '../../src/store/store.js';
import { onBothStores } from '../support/stores.js';
import { isPostgres, restore } from './fixtures/files.js';

/** The statements with which release 0.1 does each thing, with values filled in. `$1` is an open request's id. */
const RELEASED_WRITES = {
  'record a call, which it does before it runs one':
    "update audit_chain set head_seq = 1000, head_hash = 'x'",
  'open a request': `insert into requests (id, live_key, target, caller, server, tool, status, revision, votes,
    dismissals, payload, answer, created_at, expires_at) values ('a', 'a', 'a', 'a', 'a', 'a', 'open', 1, 0, 0, '{}', null, 1, 1)`,
  'put its own ask in place of a request’s': "update requests set revision = 2, payload = '{}' where id = $1",
  'count a vote': "update requests set votes = 1, payload = '{}' where id = $1",
  'answer a request': `update requests set status = 'approved', expires_at = 1, payload = '{}', answer = '{}' where id = $1`,
  'take an answer back': "update requests set status = 'open', revision = 2, answer = null where id = $1",
  'spend or expire a request':
    "update requests set status = 'spent', live_key = null, payload = null where id = $1",
  'pin a tool': `insert into pins (server, tool, digest, definition, accepted_at, seen_at) values ('up', 'a', 'a', '{}', 1, 1)`,
  'count against a limit': "insert into usage (counter, expires_at) values ('a', 1)",
};

const UNDONE = new Error('undone');

onBothStores((newLocation) => {
  async function releasedStore() {
    const location = await newLocation();
    const { requests } = await restore(1, location);
    async function migrate() {
      const store = await openStore(location);
      onTestFinished(() => store.close());
      await store.ready();
      return store;
    }
    return { location, requests, migrate };
  }

  test('a process of format 1 that is still connected can write until the migration, and not after', async () => {
    const { location, requests, migrate } = await releasedStore();
    const old = isPostgres(location) ? openPostgres(location) : openSqlite(location);
    onTestFinished(() => old.close());
    async function expectEachWrite(outcome) {
      for (const [purpose, text] of Object.entries(RELEASED_WRITES)) {
        const write = old.locked(async (db) => {
          await db.executeQuery(CompiledQuery.raw(text, text.includes('$1') ? [requests.open] : []));
          throw UNDONE;
        });
        await expect.soft(write, purpose).rejects.toThrow(outcome);
      }
    }

    await expectEachWrite(UNDONE);
    await migrate();
    await expectEachWrite('a newer release has upgraded it. Restart this proxy');
  });

  test('pins of format 1 can be copied for a second server of their name, and hold it', async () => {
    const store = await (await releasedStore()).migrate();
    for (const command of ['first', 'second']) {
      const { servers } = await loadConfig(
        { mcpServers: { up: { command } } },
        { standsInFor: `/${command}` },
      );
      const changed = await checkPins(store, await shelfOf(store, servers[0]), [{ name: 'steady' }]);
      expect([...changed.keys()], command).toEqual(['steady']);
    }
  });
});
