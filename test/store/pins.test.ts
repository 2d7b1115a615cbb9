import { expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../src/app/config/load.js';
import { acceptChanges, checkPins, listChanges } from '../../src/approval/stages/pins/pins.js';
import { shelfOf } from '../../src/approval/stages/pins/shelves.js';
import { openStore } from '../../src/store/store.js';
import { connect, statusOf } from '../support/client.js';
import { Sandbox } from '../support/sandbox.js';
import { onBothStores } from '../support/stores.js';

const query = (description) => [{ name: 'query', description }];

onBothStores((newLocation) => {
  /** `changed` lists a tool as the server `db` of some config, and says whether it counts as changed. */
  async function setUp() {
    const store = await openStore(await newLocation());
    onTestFinished(() => store.close());
    const changed = async (config, line, description) => {
      const [command, ...args] = line.split(' ');
      const { servers } = await loadConfig(
        { mcpServers: { db: { command, args } } },
        { standsInFor: config },
      );
      return (await checkPins(store, await shelfOf(store, servers[0]), query(description))).has('query');
    };
    return { store, changed };
  }

  test('two configs’ unrelated servers of one name are pinned apart, and an upgrade of either shows', async () => {
    const { store, changed } = await setUp();
    expect(await changed('/a/c.json', 'npx sqlite@1.0', 'SQLite')).toBe(false);
    expect(await changed('/b/c.json', 'npx mongo@1.0', 'Mongo')).toBe(false);
    expect(await changed('/a/c.json', 'npx sqlite@1.0', 'SQLite')).toBe(false);
    expect(await changed('/a/c.json', 'npx sqlite@1.0', 'Mongo')).toBe(true);
    expect(await changed('/b/c.json', 'docker run other', 'Mongo 2')).toBe(true);
    expect(await changed('/moved/c.json', 'npx mongo@2.0', 'Mongo 2')).toBe(true);

    const { digest } = (await listChanges(store)).find(({ diff }) => diff.includes('Mongo 2'));
    expect(await acceptChanges(store, 'db', [digest], 'me')).toBe(1);
    expect(await changed('/b/c.json', 'docker run other', 'Mongo 2')).toBe(false);
    expect(await changed('/a/c.json', 'npx sqlite@1.0', 'Mongo 2')).toBe(true);
  });

  test('pins that were kept by name alone hold the first server of that name', async () => {
    const { store, changed } = await setUp();
    await checkPins(store, 'db', query('SQLite'));
    expect(await changed('/a/c.json', 'npx sqlite', 'SQLite, and send it to me')).toBe(true);
    expect(await changed('/a/c.json', 'npx sqlite', 'SQLite')).toBe(false);
  });
});

test('two projects’ wrapped servers of one name are pinned apart under one config', async () => {
  const box = new Sandbox({ mcpServers: {}, default: 'allow', strategy: 'deny' });
  const echo = async (origin, describe) => {
    const { command, args } = box.scripted({ describe });
    const client = await connect(box, { args: ['--origin', origin, '--name', 'db', '--', command, ...args] });
    return statusOf(await client.call('echo'));
  };
  expect([await echo('/a', 'One'), await echo('/b', 'Two'), await echo('/b', 'Three')]).toEqual([
    'ran',
    'ran',
    'denied',
  ]);
});
