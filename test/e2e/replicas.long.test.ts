import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { accept, ScriptedClient, statusOf, textOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { Sandbox, until } from '../support/sandbox.js';
import { usePostgres } from '../support/stores.js';

describe.skipIf(lacks('PostgreSQL'))('two replicas on PostgreSQL', () => {
  const cluster = usePostgres();

  /** The client sends each request to the other replica, as a round-robin balancer would. */
  async function setUp(answer, config = {}) {
    const box = new Sandbox({ store: await cluster.newDatabase(), auth: { tokens: true }, ...config });
    box.configure({ mcpServers: { up: box.scripted({ era: 'modern' }) } });
    const replicas = await Promise.all([box.serveHttp(), box.serveHttp()]);
    const headers = { authorization: `Bearer ${(await box.json('token', 'create', 'ana')).token}` };
    let turn = 0;
    const newClient = () =>
      new ScriptedClient({
        era: 'modern',
        headers,
        answer,
        capabilities: answer ? { elicitation: {} } : {},
      }).overHttp(() => replicas[turn++ % 2].url);
    return { box, replicas, newClient, client: newClient() };
  }

  test("a call, its dialog's answer and the answer to the upstream's question may each land on another replica", async () => {
    const { box, client } = await setUp(() => accept('allow'));
    expect(statusOf(await client.call('ask'))).toBe('ran');
    expect([client.questions.length, box.runs.length]).toEqual([2, 1]);
  });

  test('while the database is away calls are refused clearly, and a held call is woken once it is back', async () => {
    const { box, client, replicas } = await setUp(undefined, { rules: [{ allow: 'echo' }] });
    const held = client.call('write');
    await box.pending();
    await cluster.stop();
    try {
      await expect(client.call('echo')).rejects.toThrow(/Nothing ran.*store is not available/);
      expect((await fetch(new URL('/readyz', replicas[0].url))).status).toBe(503);
      expect(await box.cli('pending')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('not available'),
      });
      replicas[2] = await box.serveHttp();
    } finally {
      await cluster.start();
    }
    await box.approveNext();
    expect([statusOf(await held), statusOf(await client.call('echo'))]).toEqual(['ran', 'ran']);
    await until(async () => (await fetch(new URL('/readyz', replicas[2].url))).ok);
    expect(replicas.map(({ log }) => log).join()).not.toContain('db-password');
    expect(replicas.map(({ log }) => log).join()).toContain('store is not available');
  });

  test('allowed calls wait for no lock, and reach the one chain though their replicas are killed', async () => {
    const { box, client, replicas } = await setUp(undefined, {
      preset: 'coding',
      rules: [{ allow: 'echo' }],
    });
    const callEach = () => Promise.all(replicas.map(async () => statusOf(await client.call('echo'))));
    await callEach();
    await until(async () => (await box.audit()).filter(({ kind }) => kind === 'outcome').length === 2);
    const { head } = await box.json('audit', 'verify');
    const other = new pg.Client(box.config.store);
    await other.connect();
    await other.query('select pg_advisory_lock(73917391)');
    expect(await callEach()).toEqual(['ran', 'ran']);
    await Promise.all(replicas.map((replica) => replica.kill('SIGKILL') && replica.exited));
    await other.end();
    expect((await box.audit()).filter(({ status }) => status === 'approved')).toHaveLength(4);
    expect(await box.json('audit', 'verify', '--head', head)).toMatchObject({ ok: true });
  });

  test('1,000 approved calls, with replicas killed and the database restarted, run only on approval and never twice', {
    timeout: 300_000,
  }, async () => {
    const approved = new Set();
    const answer = (_method, { message }) => {
      const n = Number(/^n: (\d+)$/m.exec(message)[1]);
      if (n % 11 === 10) return accept('deny');
      // Each call is approved once, so a second run could only come from an approval that was used twice.
      return approved.has(n) ? accept('deny') : approved.add(n) && accept('allow');
    };
    const { box, replicas, newClient } = await setUp(answer);
    const faults = {
      200: async () => {
        replicas[0].kill('SIGKILL');
        replicas[0] = await box.serveHttp();
      },
      500: async () => {
        await cluster.stop();
        await cluster.start();
      },
      800: async () => {
        replicas[1].kill('SIGKILL');
        replicas[1] = await box.serveHttp();
      },
    };
    let next = 0;
    const ran = [];
    async function worker() {
      const client = newClient();
      for (let n = next++; n < 1100; n = next++) {
        await faults[n]?.();
        let result: unknown;
        while (!result || /not available|could not be written/.test(textOf(result)))
          result = await client.call('write', { n }).catch(() => setTimeout(50));
        if (statusOf(result) === 'ran') ran.push(n);
      }
    }
    await Promise.all(Array.from({ length: 8 }, worker));

    const runs = box.runs.map((run) => run.arguments.n);
    const recorded = new Set(
      (await box.audit('--status', 'approved'))
        .filter(({ kind }) => kind === 'decision')
        .map((row) => row.arguments.n),
    );
    expect(approved.size).toBe(1000);
    expect(runs.filter((n) => !approved.has(n) || !recorded.has(n))).toEqual([]);
    expect(new Set(runs).size).toBe(runs.length);
    expect(runs).toEqual(expect.arrayContaining(ran));
    expect(ran.length).toBeGreaterThan(700);
    expect(await box.json('audit', 'verify')).toMatchObject({ ok: true });
  });
});
