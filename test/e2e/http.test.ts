import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { accept, ERAS, ScriptedClient, statusOf, textOf } from '../support/client.js';
import { statusWith } from '../support/http.js';
import { inboxApi, sandboxWithInbox } from '../support/inbox.js';
import { isAlive, Sandbox, until } from '../support/sandbox.js';

const join = (url, options = {}) =>
  new ScriptedClient(options).overHttp(url).open({ listen: options.listen });

test.each(['legacy', 'auto'])('the SDK client in mode %s is asked and served over HTTP', async (mode) => {
  const { url } = await new Sandbox().serveHttp();
  const client = new Client(
    { name: 'sdk', version: '1' },
    { capabilities: { elicitation: {} }, versionNegotiation: { mode } },
  );
  client.setRequestHandler('elicitation/create', async () => accept('allow'));
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => client.close());
  expect(textOf(await client.callTool({ name: 'echo', arguments: { a: 1 } }))).toBe('{"a":1}');
});

test('a foreign Host or Origin is refused', async () => {
  const { url } = await new Sandbox().serveHttp();
  for (const headers of [{ host: 'rebound.test' }, { origin: 'https://site.test' }])
    expect(await statusWith(url, headers, 'POST')).toBe(403);
  expect(await statusWith(url, {}, 'POST')).toBe(415);
});

test.each(ERAS)("%s clients never see each other's dialogs, progress, roots or tasks", async (era) => {
  const box = new Sandbox({ default: 'allow', rules: [{ ask: 'write' }] });
  const { url } = await box.serveHttp();
  const [a, b] = await Promise.all(
    ['a', 'b'].map((name) =>
      join(url, {
        era,
        name,
        capabilities: { roots: {}, elicitation: {} },
        answer: (method) =>
          method === 'roots/list' ? { roots: [{ uri: `file:///${name}` }] } : accept('allow'),
      }),
    ),
  );
  const { task } = await a.call('task', {}, { task: {} });
  await Promise.all([
    a.call('write'),
    a.call('work', { steps: 2, ms: 50 }, { _meta: { progressToken: 1 } }),
    b.call('work', { ms: 50 }, { _meta: { progressToken: 1 } }),
  ]);
  expect([b.questions, b.notifications('notifications/progress')]).toEqual([[], []]);
  expect(await Promise.all([a.callJson('roots'), b.callJson('roots')])).toEqual([
    { roots: [{ uri: 'file:///a' }] },
    { roots: [{ uri: 'file:///b' }] },
  ]);
  expect((await a.callJson('about')).pid).not.toBe((await b.callJson('about')).pid);
  if (era === 'modern')
    await expect(b.request('tasks/get', { taskId: task.taskId })).rejects.toThrow('Task not found');
});

test("a legacy upstream's question is put to nobody when modern clients that look alike have calls open", async () => {
  const box = new Sandbox({ default: 'allow' });
  const { url } = await box.serveHttp();
  const [a, b] = await Promise.all(
    [1, 2].map(() => join(url, { era: 'modern', answer: () => accept('allow') })),
  );
  b.begin('tools/call', { name: 'work' });
  await until(() => box.runs.length === 1);
  expect((await a.callJson('ask')).message).toContain('only during one call');
  expect([a.questions, b.questions]).toEqual([[], []]);
});

test.each(ERAS)(
  'a %s client that leaves in mid-reply disturbs no other, and its held call does not run',
  async (era) => {
    const box = new Sandbox({ default: 'allow', rules: [{ ask: 'write' }] });
    const { url } = await box.serveHttp();
    const [a, b] = await Promise.all(['a', 'b'].map((name) => join(url, { era, name })));
    const held = a.begin('tools/call', { name: 'write' });
    await box.pending();
    const flood = a.begin('tools/call', {
      name: 'flood',
      arguments: { count: 300 },
      _meta: { progressToken: 1 },
    });
    await a.notified('notifications/progress');
    for (const { id } of [flood, held]) a.leave(id);
    expect(statusOf(await b.call('echo'))).toBe('ran');
    await box.approveNext();
    await b.call('echo');
    expect(box.runs.map(({ tool }) => tool)).not.toContain('write');
  },
);

test('an idle session is closed with its upstream', async () => {
  const { url } = await new Sandbox({ default: 'allow', sessionIdleSeconds: 1 }).serveHttp();
  const client = await join(url, { listen: false });
  const { pid } = await client.callJson('about');
  await until(() => !isAlive(pid));
  await expect(client.request('ping')).rejects.toMatchObject({ status: 404 });
});

test('SIGTERM ends holds, lets a running call finish, and takes no new one', async () => {
  const box = await sandboxWithInbox({ default: 'allow', rules: [{ ask: 'write' }] });
  const proxy = await box.serveHttp();
  // The inbox loads libraries at its first request, and none of them may take over the signal.
  await inboxApi(box, 'state');
  const client = await join(proxy.url, { era: 'modern' });
  const held = client.call('write');
  await box.pending();
  const running = client.call('work', { ms: 3000 });
  await until(() => box.runs.length === 1);
  proxy.kill();
  expect(statusOf(await held)).toBe('pending');
  expect((await fetch(new URL('/readyz', proxy.url))).status).toBe(503);
  await expect(client.call('echo')).rejects.toMatchObject({ status: 503 });
  expect(textOf(await running)).toBe('done');
  expect(await proxy.exited).toEqual([0, null]);
});

test('health and metrics are served, with no argument in them', async () => {
  const box = new Sandbox({ holdSeconds: 0, rules: [{ allow: 'echo' }] });
  const { url } = await box.serveHttp();
  const client = await join(url);
  for (const name of ['echo', 'write']) await client.call(name, { path: 'private-name' });
  await box.approveNext();
  for (const name of ['write', 'shell']) await client.call(name, { path: 'private-name' });
  const get = (path) => fetch(new URL(path, url));
  expect([(await get('/healthz')).status, (await get('/readyz')).status]).toEqual([200, 200]);
  const metrics = await (await get('/metrics')).text();
  for (const line of [
    'calls_total{server="up",status="approved",verdict="allow"} 1',
    'waiting_requests 1',
    'answer_seconds_count{status="approved"} 1',
    'upstream_connections{server="up",state="up"} 1',
  ]) {
    expect(metrics).toContain(`mcp_approval_${line}`);
  }
  expect(metrics).not.toContain('private-name');
});
