import { chmodSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { accept, connect, ERAS, ScriptedClient, statusOf, textOf } from '../support/client.js';
import { freePort, isAlive, Sandbox, SCRIPTED } from '../support/sandbox.js';

const MIB = 1024 * 1024;

async function withServer(options, client = {}) {
  const box = new Sandbox({ default: 'allow' });
  box.configure({ mcpServers: { up: await box.serve({ transport: 'stdio', ...options }) } });
  return { box, client: await connect(box, client) };
}

describe.each(ERAS.flatMap((era) => ERAS.map((upEra) => ({ era, upEra }))))(
  '$era client, $upEra upstream',
  ({ era, upEra }) => {
    test('noise on stdout is skipped; a death fails that call alone, and the next finds the server restarted', async () => {
      const { box, client } = await withServer({ era: upEra, noise: true }, { era });
      const { pid } = await client.callJson('about');
      expect(textOf(await client.call('die'))).toMatch(/may have run.*exited with code 3.*my last words/s);
      expect((await client.callJson('about')).pid).not.toBe(pid);
      expect(box.runs.map(({ tool }) => tool)).toEqual(['about', 'die', 'about']);
      expect(client.received.every(({ jsonrpc }) => jsonrpc === '2.0')).toBe(true);
    });

    test('after a 500 or a cut stream the call fails, and is not sent again', async () => {
      const { box, client } = await withServer({ era: upEra, transport: 'http' }, { era });
      expect(textOf(await client.call('echo', { status: 500 }))).toMatch(/may have run.*HTTP 500/);
      expect(textOf(await client.call('echo', { cut: true }))).toMatch(/may have run/);
      expect(statusOf(await client.call('echo'))).toBe('ran');
      expect(box.runs).toHaveLength(3);
    });
  },
);

test.each([
  ['stdio', 'legacy'],
  ['http', 'modern'],
  ['http', 'legacy'],
])(
  '20 MB from a %s %s upstream is delivered, and a reply over a limit fails alone',
  async (transport, era) => {
    const { client } = await withServer({ transport, era });
    expect(textOf(await client.call('big', { bytes: 20 * MIB }))).toHaveLength(20 * MIB);
    expect(textOf(await client.call('big', { bytes: 65 * MIB }))).toContain('limit of 64 MiB');
    expect(
      textOf(await client.call('literal', { json: `{"a":${'['.repeat(300)}${']'.repeat(300)}}` })),
    ).toContain('limit of 200 levels');
    expect(statusOf(await client.call('echo'))).toBe('ran');
  },
);

test.each(['stdio', 'http'])(
  'a message from a %s client that is too large, too deep or malformed fails alone',
  async (transport) => {
    const { box, client } = await withServer({}, { transport });
    const send = async (json) =>
      (
        await client.begin('tools/call', { name: 'echo', arguments: { a: 0 } }, (text) =>
          text.replace('"a":0', `"a":${json}`),
        ).reply
      ).error.message;
    expect(await send(`"${'x'.repeat(65 * MIB)}"`)).toContain('limit of 64 MiB');
    expect(await send(`${'['.repeat(100_000)}${']'.repeat(100_000)}`)).toContain('limit of 200 levels');
    for (const junk of [
      '{',
      'null',
      '7',
      '{"jsonrpc":"2.0"}',
      '{"jsonrpc":"2.0","id":{},"method":"x"}',
      '\u0000',
    ])
      await client.send({}, junk);
    expect(statusOf(await client.call('echo'))).toBe('ran');
    expect(box.runs).toHaveLength(1);
  },
);

test.each(['ignore', 'exit'])(
  'a legacy upstream that meets a modern probe with %s still serves a modern client',
  async (probe) => {
    const { client } = await withServer({ probe }, { era: 'modern' });
    expect(statusOf(await client.call('echo'))).toBe('ran');
  },
);

test('a forgotten MCP session costs one handshake, with one run and no second dialog', async () => {
  const box = new Sandbox({ rules: [{ allow: 'echo' }] });
  box.configure({ mcpServers: { up: await box.serve({ transport: 'http', noGet: true }) } });
  const client = await connect(box, { answer: () => accept('allow') });
  await client.call('echo', { forget: true });
  expect(statusOf(await client.call('write'))).toBe('ran');
  expect([box.events('handshake').length, box.runs.length, client.questions.length]).toEqual([2, 2, 1]);
});

test('an HTTP upstream that is down at first is picked up when it comes', async () => {
  const port = await freePort();
  const box = new Sandbox({ default: 'allow', mcpServers: { up: { url: `http://127.0.0.1:${port}/mcp` } } });
  const client = await connect(box);
  expect(await client.toolNames()).toEqual([]);
  expect(textOf(await client.call('echo'))).toMatch(/^Nothing ran: .*ECONNREFUSED/);
  await box.serve({ transport: 'http', port });
  await client.notified('notifications/tools/list_changed');
  expect(statusOf(await client.call('echo'))).toBe('ran');
});

test.each(['EOF', 'SIGTERM'])(
  'on %s no descendant is left, though the server runs under a launcher and ignores both',
  async (ending) => {
    const box = new Sandbox({ default: 'allow' });
    const { command, args } = box.scripted({ stubborn: true });
    box.configure({
      mcpServers: { up: { command: 'sh', args: ['-c', '"$@"; true', 'launcher', command, ...args] } },
    });
    const client = await connect(box);
    const pids = [
      (await client.callJson('about')).pid,
      await client.callJson('fork'),
      await client.callJson('fork', { detached: true }),
    ];
    expect(pids.filter(isAlive)).toHaveLength(3);
    if (ending === 'EOF') client.child.stdin.end();
    else client.child.kill();
    expect(await client.child.exited).toEqual([0, null]);
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  },
);

test('with one upstream fine, one silent, one exiting and one slow, each cause is logged and the slow one is left to finish', async () => {
  const box = new Sandbox({ default: 'allow' });
  box.configure({
    mcpServers: {
      fine: box.scripted(),
      silent: box.scripted({ startWhen: box.path('never') }),
      exits: { command: process.execPath, args: ['-e', 'console.error("no licence"); process.exit(2)'] },
      unset: { command: process.execPath, env: { KEY: `\${NOT_SET_ANYWHERE}` } },
      slow: box.scripted({ startWhen: box.path('go') }),
    },
  });
  const client = await connect(box);
  expect(client.hello.capabilities).toMatchObject({ tools: {}, prompts: {}, resources: {}, logging: {} });
  expect(new Set((await client.toolNames()).map((name) => name.split('__')[0]))).toEqual(new Set(['fine']));
  for (const cause of [
    /"silent".*has not answered/,
    /"exits".*exited with code 2.*no licence/,
    /"unset".*NOT_SET_ANYWHERE is not set/,
  ])
    expect(client.child.log).toMatch(cause);
  box.write('go', '');
  await client.notified('notifications/tools/list_changed');
  expect(statusOf(await client.call('slow__echo'))).toBe('ran');
});

test('a slow upstream is described and listed as it was last time, and a call waits for it', async () => {
  const box = new Sandbox({ default: 'allow' });
  box.configure({
    mcpServers: { up: box.scripted({ startWhen: box.write('go', ''), instructions: 'Use up well.' }) },
  });
  const first = await connect(box);
  const names = await first.toolNames();
  first.child.stdin.end();
  await first.child.exited;
  rmSync(box.path('go'));

  const client = await connect(box);
  expect(client.hello).toMatchObject({ instructions: 'Use up well.', serverInfo: { name: 'up' } });
  expect(await client.toolNames()).toEqual(names);
  const call = client.call('echo');
  box.write('go', '');
  expect(statusOf(await call)).toBe('ran');
});

test('from the root folder with a bare PATH, programs beside Node are found, and a missing one shows the PATH', async () => {
  const box = new Sandbox({ default: 'allow' });
  box.configure({
    mcpServers: { up: { ...box.scripted(), command: 'node' }, gone: { command: 'no-such-server' } },
  });
  const client = await new ScriptedClient()
    .overStdio(box.spawn(['run'], { cwd: '/', env: { ...box.env, PATH: '/nowhere' } }))
    .open();
  expect((await client.callJson('up__about')).cwd).toBe(box.folder);
  expect(textOf(await client.call('gone__echo'))).toMatch(
    /"no-such-server" was not found on the PATH \(\/nowhere:/,
  );
});

test('a shim with a space in its name gets arguments with spaces, quotes and & intact', async () => {
  const box = new Sandbox({ default: 'allow' });
  const shim = box.write('my tools/start server.cmd', `#!/bin/sh\nexec "${process.execPath}" "$@"\n`);
  chmodSync(shim, 0o755);
  box.configure({ mcpServers: { up: { ...box.scripted({ name: 'R & D; $(id) "x"' }), command: shim } } });
  expect(textOf(await (await connect(box)).call('search'))).toBe('found by R & D; $(id) "x"');
});

test('a configured server gets a safe base and its own env; one from the command line inherits all', async () => {
  const box = new Sandbox({ default: 'allow' });
  Object.assign(box.env, { CLOUD_SECRET: 'hush-hush-value', GREETING: 'hello' });
  box.write('server.env', '\uFEFFFROM_FILE=yes\r\n');
  box.configure({
    mcpServers: {
      up: {
        ...box.scripted({ stderr: 'using tops3cret-value' }),
        env: { OWN: `\${GREETING}`, PORT: 1, API_TOKEN: 'tops3cret-value' },
        envFile: 'server.env',
      },
    },
  });
  const client = await connect(box);
  const { env } = await client.callJson('about');
  expect(env).toMatchObject({ OWN: 'hello', PORT: '1', FROM_FILE: 'yes', HOME: box.folder });
  expect(env).not.toHaveProperty('CLOUD_SECRET');
  expect(client.child.log).toMatch(/"server":"up".*using \[masked\]/);

  const direct = await connect(box, {
    args: ['--name', 'solo', '--', process.execPath, SCRIPTED, JSON.stringify({ log: box.log })],
  });
  expect((await direct.callJson('about')).env.CLOUD_SECRET).toBe('hush-hush-value');
});

test('a client that stops reading holds the upstream back, and then misses nothing', async () => {
  const { box, client } = await withServer({});
  await client.call('echo');
  client.child.stdout.pause();
  const call = client.call('flood', { count: 400 }, { _meta: { progressToken: 1 } });
  // Another proxy has time to start and carry the same flood whole.
  await (await connect(box)).call('flood', { count: 400 }, { _meta: { progressToken: 1 } });
  expect(box.events('flooded')).toHaveLength(1);
  client.child.stdout.resume();
  expect(textOf(await call)).toBe('done');
  expect(client.notifications('notifications/progress')).toHaveLength(400);
});

test("timeoutSeconds cancels the upstream's work, and says that it may have run", async () => {
  const box = new Sandbox({ default: 'allow' });
  box.configure({ mcpServers: { up: { ...box.scripted(), timeoutSeconds: 1 } } });
  expect(textOf(await (await connect(box)).call('work'))).toMatch(/may have run.*timeoutSeconds/);
  await expect.poll(() => box.events('cancel')).toHaveLength(1);
});
