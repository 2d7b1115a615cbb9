import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, ERAS, statusOf, textOf } from '../support/client.js';
import { startIssuer } from '../support/issuer.js';
import { faultsIn } from '../support/protocol.js';
import { remote } from '../support/remote.js';
import { Sandbox, until } from '../support/sandbox.js';

const PAGE = { mode: 'url', message: 'Connect your account', url: 'https://login.example/connect' };
const VISITS = { capabilities: { elicitation: { url: {} } }, answer: () => ({ action: 'accept' }) };

test.each([
  ['legacy', { id: null, error: { code: -32700, message: 'No' } }],
  ['legacy', { id: 1, result: { content: [] } }, { method: 'tools/call', params: { task: {} } }],
  ['legacy', { id: 1, method: 'elicitation/create', params: PAGE }],
  ['modern', { id: 1, result: { content: [] } }, { method: 'tools/call' }],
  ['modern', { id: 1, result: { resultType: 'complete', tools: [] } }, { method: 'tools/list' }],
  ['modern', { id: 1, method: 'tools/list', params: {} }],
  ['modern', { id: 1, method: 'ping' }],
  ['modern', { id: 1, error: { code: -32042, message: 'Visit' } }],
])('the referee finds fault with this to a %s peer: %j', (era, message, request = undefined) => {
  expect(faultsIn(era, { jsonrpc: '2.0', ...message }, () => request)).not.toEqual([]);
});

test.each([
  ['write', 'was denied'],
  ['echo', 'is waiting for approval'],
])(
  'a refused call to %s that asked for a task becomes one that fails, with the reason',
  async (name, reason) => {
    const box = new Sandbox({ holdSeconds: 0, rules: [{ deny: 'write' }] });
    const client = new Client({ name: 'sdk', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(new URL((await box.serveHttp()).url)));
    onTestFinished(() => client.close());
    const { tasks } = client.experimental;
    const steps = [];
    for await (const step of tasks.callToolStream({ name }, undefined, { task: {} })) steps.push(step);
    const { task } = steps.find(({ type }) => type === 'taskStatus');
    expect(task).toMatchObject({ status: 'failed', statusMessage: expect.stringContaining(reason) });
    expect((await tasks.listTasks()).tasks).toEqual([task]);
    await expect(tasks.cancelTask(task.taskId)).rejects.toMatchObject({ code: -32602 });
    expect(box.runs).toEqual([]);
  },
);

test("the result of a refused call's task is the refusal", async () => {
  const client = await connect(
    new Sandbox({ default: 'allow', rules: [{ deny: 'write', when: { force: { equals: true } } }] }),
  );
  const { task } = await client.call('write', { force: true }, { task: {} });
  expect(statusOf(await client.request('tasks/result', { taskId: task.taskId }))).toBe('denied');
});

describe('a question that sends the user to a page', () => {
  test('has an id for a legacy client of a modern server', async () => {
    const box = new Sandbox({ default: 'allow' });
    const asks = {
      resultType: 'input_required',
      inputRequests: { page: { method: 'elicitation/create', params: PAGE } },
    };
    await remote(
      box,
      { 'tools/call': ({ count, reply, usual }) => (count > 1 ? usual : reply(asks)) },
      { era: 'modern' },
    );
    const client = await connect(box, VISITS);
    expect(statusOf(await client.call('act'))).toBe('ran');
    expect(client.questions).toMatchObject([
      { params: { url: PAGE.url, elicitationId: expect.any(String) } },
    ]);
  });

  async function afterError(options) {
    const box = new Sandbox({ default: 'allow' });
    const error = {
      code: -32042,
      message: 'Visit first',
      data: { elicitations: [{ ...PAGE, elicitationId: 'e1' }] },
    };
    const server = await remote(box, {
      'tools/call': ({ count, fail, usual }) => (count > 1 ? usual : fail(error)),
    });
    const client = await connect(box, { era: 'modern', ...VISITS, ...options });
    const outcome = await client.call('act').then(statusOf, ({ code }) => code);
    return [outcome, server.sent('tools/call').length, client.questions.map(({ params }) => params)];
  }

  test("is what a legacy server's -32042 becomes for a modern client", async () => {
    const asked = [{ ...PAGE, message: `The server "remote" asks: ${PAGE.message}` }];
    expect(await afterError({})).toEqual(['ran', 2, asked]);
    expect(await afterError({ answer: () => ({ action: 'decline' }) })).toEqual([-32603, 1, asked]);
    expect(await afterError({ capabilities: { elicitation: {} } })).toEqual([-32021, 1, []]);
    expect(await afterError({ era: 'legacy' })).toEqual([-32042, 1, []]);
  });
});

test.each(ERAS)('a %s client hears no progress after it has cancelled', async (era) => {
  const box = new Sandbox({ default: 'allow' });
  const client = await connect(box, { era });
  const call = client.begin('tools/call', {
    name: 'work',
    arguments: { late: true },
    _meta: { progressToken: 'p' },
  });
  await until(() => box.runs.length === 1);
  await call.cancel();
  await client.call('release');
  await client.call('echo');
  expect(client.notifications('notifications/progress')).toEqual([]);
});

test("a task's progress goes on after its call has been answered", async () => {
  const client = await connect(new Sandbox({ default: 'allow' }));
  await client.call('task', {}, { task: {}, _meta: { progressToken: 'p' } });
  await client.call('release');
  expect(await client.notified('notifications/progress')).toEqual({ progress: 1, progressToken: 'p' });
});

test("a legacy client's dropped connection does not cancel a running call, and its cancel does", async () => {
  const box = new Sandbox({ default: 'allow' });
  const client = await connect(box, { transport: 'http' });
  const call = client.begin('tools/call', { name: 'work' });
  await until(() => box.runs.length === 1);
  client.leave(call.id);
  await call.reply;
  for (const name of ['echo', 'search']) await client.call(name);
  expect(box.events('cancel')).toEqual([]);
  await call.cancel();
  await expect.poll(() => box.events('cancel')).toHaveLength(1);
});

test('a cursor that the proxy never gave is refused with -32602', async () => {
  const box = new Sandbox();
  box.configure({ mcpServers: { a: box.scripted(), b: box.scripted() } });
  const client = await connect(box);
  for (const list of ['tools', 'prompts', 'resources', 'resources/templates', 'tasks'])
    await expect(client.request(`${list}/list`, { cursor: 'made-up' })).rejects.toMatchObject({
      code: -32602,
    });
});

describe.each(['stdio', 'http'])('a batch over %s', (transport) => {
  const call = (id, name) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name } });
  async function setUp(version) {
    const box = new Sandbox({ holdSeconds: 0, rules: [{ allow: 'echo' }, { deny: 'write' }] });
    const client = await connect(box, { transport, version });
    return { box, client, send: (members) => client.send({}, JSON.stringify(members)) };
  }

  test('from revision 2025-03-26 has each member judged and answered', async () => {
    const { box, client, send } = await setUp('2025-03-26');
    await send([call(undefined, 'echo')]);
    const handshake = { jsonrpc: '2.0', id: 'f', method: 'initialize' };
    await send([
      call('a', 'echo'),
      call('b', 'write'),
      call('c', 'search'),
      { id: 'd' },
      [call('e', 'echo')],
      handshake,
    ]);
    const replies = await until(() => client.received.find(Array.isArray));
    expect(replies.map(({ id, result, error }) => [id, error?.code ?? statusOf(result)])).toEqual([
      ['a', 'ran'],
      ['b', 'denied'],
      ['c', 'pending'],
      ['d', -32600],
      [undefined, -32600],
      ['f', -32600],
    ]);
    expect(box.runs.map(({ tool }) => tool)).toEqual(['echo']);
  });

  test('from a later revision is refused whole', async () => {
    const { box, client, send } = await setUp('2025-06-18');
    await send([call('a', 'echo')]);
    expect((await until(() => client.received.find(({ error }) => error))).error.code).toBe(-32600);
    expect(textOf(await client.call('echo', { after: true }))).toContain('after');
    expect(box.runs).toHaveLength(1);
  });
});

describe('a challenge', () => {
  const challengeOf = async (url, token = undefined) => {
    const { status, headers } = await fetch(url, {
      method: 'POST',
      headers: token && { authorization: `Bearer ${token}` },
    });
    return `${status} ${headers.get('www-authenticate')}`;
  };
  const metadataAt = (url) => fetch(new URL('/.well-known/oauth-protected-resource/mcp', url));

  test('names the scope that tokens need, and a token without it is refused', async () => {
    const { issuer, auth, sign } = await startIssuer();
    const { url } = await new Sandbox({ auth: { jwt: { ...auth.jwt, scope: 'tools read' } } }).serveHttp();
    expect(await challengeOf(url)).toMatch(/^401 Bearer scope="tools read", resource_metadata=/);
    for (const claims of [{}, { scope: 'tools reader' }])
      expect(await challengeOf(url, await sign(claims))).toMatch(
        /^403 Bearer error="insufficient_scope", scope="tools read"/,
      );
    for (const claims of [{ scope: 'read more tools' }, { scp: ['tools', 'read'] }])
      expect(await challengeOf(url, await sign(claims))).toBe('415 null');
    expect(await (await metadataAt(url)).json()).toMatchObject({
      authorization_servers: [issuer],
      scopes_supported: ['tools', 'read'],
    });
  });

  test('points to no metadata when there is no authorization server to name in it', async () => {
    const { url } = await new Sandbox({ auth: { tokens: true } }).serveHttp();
    expect([await challengeOf(url), (await metadataAt(url)).status]).toEqual([
      '401 Bearer realm="mcp-approval-proxy"',
      404,
    ]);
  });
});
