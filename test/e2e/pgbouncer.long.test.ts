import { describe, expect, test } from 'vitest';
import { connect, statusOf, textOf } from '../support/client.js';
import { lacks, PROGRAMS } from '../support/needs.js';
import { freePort, Sandbox, start, until } from '../support/sandbox.js';
import { usePostgres } from '../support/stores.js';

describe.skipIf(lacks('PostgreSQL') || lacks('PgBouncer'))('behind PgBouncer', () => {
  const cluster = usePostgres();

  async function setUp(mode) {
    const store = new URL(await cluster.newDatabase());
    const box = new Sandbox({ rules: [{ allow: 'echo' }] });
    const port = await freePort();
    const settings = `[databases]
* = host=127.0.0.1 port=${store.port} user=tester
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = ${mode}
`;
    // It refuses to run as root.
    const user = process.getuid() === 0 ? ['-u', 'nobody'] : [];
    const pooler = start(PROGRAMS.PgBouncer, [...user, box.write('pgbouncer.ini', settings)]);
    await until(() => pooler.log.includes('process up'));
    store.port = String(port);
    return { box, client: await connect(box.configure({ store: store.href })) };
  }

  test.each(['session', 'transaction'])(
    'in %s mode a held call is approved from another process, and runs once',
    async (mode) => {
      const { box, client } = await setUp(mode);
      const held = client.call('write');
      await box.approveNext();
      expect([statusOf(await held), statusOf(await client.call('echo'))]).toEqual(['ran', 'ran']);
      expect(box.runs.map(({ tool }) => tool)).toEqual(['write', 'echo']);
    },
  );

  test('in statement mode every call is refused, with the cause', async () => {
    const { box, client } = await setUp('statement');
    expect(textOf(await client.call('echo'))).toMatch(/Nothing ran.*store is not available/);
    expect(box.runs).toEqual([]);
  });
});
