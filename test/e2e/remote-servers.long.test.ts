import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { approvalOf, connect, statusOf, textOf } from '../support/client.js';
import { json } from '../support/http.js';
import { RAN, remote } from '../support/remote.js';
import { Sandbox, until } from '../support/sandbox.js';

const STREAM = { 'content-type': 'text/event-stream' };
const event = (message) => `data: ${JSON.stringify(message)}\n\n`;
const toolWith = (name, properties, more = {}) => ({
  name,
  inputSchema: { type: 'object', properties, ...more },
});
const marked = (name, type = 'string') => ({ type, 'x-mcp-header': name });

async function setUp(handlers, options = {}, config = {}) {
  const box = new Sandbox({ default: 'allow', ...config });
  const server = await remote(box, handlers, options);
  return { box, server, client: await connect(box) };
}

test('a reply is read when it is compressed, echoes its id as a string or comes in a batch', async () => {
  const gzip = { 'content-encoding': 'gzip' };
  const ways = [
    (response, reply) =>
      response
        .writeHead(200, { 'content-type': 'application/json', ...gzip })
        .end(gzipSync(JSON.stringify(reply))),
    (response, reply) => response.writeHead(200, { ...STREAM, ...gzip }).end(gzipSync(event(reply))),
    (response, reply) => json(response, { ...reply, id: String(reply.id) }),
    (response, reply) => response.writeHead(200, STREAM).end(event({ ...reply, id: String(reply.id) })),
    (response, reply) => json(response, [reply]),
    (response, reply) => response.writeHead(200, STREAM).end(event([reply])),
  ];
  const { client } = await setUp({
    'tools/call': ({ response, message, count }) => ways[count - 1](response, message(RAN)),
  });
  for (const way of ways) expect(await client.call('act'), String(way)).toEqual(RAN);
});

test('after a 429 nothing ran, after a 502 the call may have, and neither is sent again', async () => {
  const { client, server } = await setUp({
    'tools/call': ({ response, params }) =>
      response.writeHead(params.arguments.status, { 'retry-after': '7' }).end(),
  });
  expect(textOf(await client.call('act', { status: 429 }))).toMatch(/^Nothing ran.*429.*7 seconds/);
  expect(textOf(await client.call('act', { status: 502 }))).toContain('may have run');
  expect(server.sent('tools/call')).toHaveLength(2);
});

test("the name and password in a server's address are sent", async () => {
  const box = new Sandbox({ default: 'allow' });
  const { origin, heard } = await remote(box);
  box.configure({ mcpServers: { remote: { url: origin.replace('//', '//ana:p%40ss@') } } });
  await (await connect(box)).call('act');
  expect(heard.at(-1).headers.authorization).toBe(`Basic ${btoa('ana:p@ss')}`);
});

test('a server that ignores the first handshake is asked again, over HTTP and on a pipe', async () => {
  const box = new Sandbox({ default: 'allow' });
  const server = await remote(box, { initialize: ({ count, usual }) => count > 1 && usual });
  box.configure({ mcpServers: { ...box.config.mcpServers, up: box.scripted({ ignoresFirst: true }) } });
  const client = await connect(box);
  const results = await Promise.all([client.call('remote__act'), client.call('up__echo')]);
  expect(results.map(statusOf)).toEqual(['ran', 'ran']);
  expect(server.heard.slice(0, 3).map(({ method }) => method)).toEqual([
    'initialize',
    'initialize',
    'notifications/initialized',
  ]);
});

test.each([
  ['goes on', ({ reply }) => reply({ tools: [toolWith('second')] }), ['first', 'second']],
  ['starts over', ({ reply }) => reply({ tools: [toolWith('first')], nextCursor: '' }), ['first']],
  ['refuses it', ({ fail }) => fail({ code: -32602, message: 'Bad cursor' }), ['first']],
])('an empty cursor is a cursor, to a server that then %s', async (_name, next, names) => {
  const { client } = await setUp({
    'tools/list': (turn) =>
      turn.params?.cursor === '' ? next(turn) : turn.reply({ tools: [toolWith('first')], nextCursor: '' }),
  });
  expect(await client.toolNames()).toEqual(names);
  expect(client.child.log).not.toContain('loops');
});

test('a tool with an invalid x-mcp-header is left out, and cannot be called', async () => {
  const tools = [
    toolWith('sound', {
      a: marked('A'),
      'x-mcp-header': { properties: { b: marked('B', 'integer') }, default: marked('') },
    }),
    toolWith('empty', { a: marked('') }),
    toolWith('spaced', { a: marked('A B') }),
    toolWith('twice', { a: marked('A'), b: marked('a') }),
    toolWith('fraction', { a: marked('A', 'number') }),
    toolWith('listed', { a: { type: 'array', items: marked('A') } }),
    toolWith('referred', {}, { $defs: { a: { properties: { b: marked('B') } } } }),
  ];
  const { client } = await setUp({ 'tools/list': ({ reply }) => reply({ tools }) }, { era: 'modern' });
  expect(await client.toolNames()).toEqual(['sound']);
  await expect(client.call('twice')).rejects.toThrow('Unknown tool');
  expect(client.child.log).toMatch(/twice.*left out: an x-mcp-header is used twice/);
});

test.each([
  ['off', 'ran', 2],
  ['block', 'denied', 1],
])(
  'after HeaderMismatch the tools are listed again, and with pins %s the call is judged afresh: %s',
  async (pins, status, sent) => {
    let region = { type: 'string' };
    const handlers = {
      'tools/list': ({ reply }) => reply({ tools: [toolWith('act', { region })] }),
      'tools/call'({ request, fail, usual }) {
        region = marked('Region');
        return request.headers['mcp-param-region']
          ? usual
          : fail({ code: -32020, message: 'No header' }, 400);
      },
    };
    const { client, server } = await setUp(handlers, { era: 'modern' }, { pins });
    const result = await client.call('act', { region: 'eu' });
    expect([approvalOf(result)?.status ?? textOf(result), server.sent('tools/call').length]).toEqual([
      status,
      sent,
    ]);
  },
);

test('after HeaderMismatch a call to a tool that has not changed is not sent again', async () => {
  const { client, server } = await setUp(
    { 'tools/call': ({ fail }) => fail({ code: -32020, message: 'No' }, 400) },
    { era: 'modern' },
  );
  await expect(client.call('act')).rejects.toMatchObject({ code: -32020 });
  expect(server.sent('tools/call')).toHaveLength(1);
});

test.each([
  ['a result', ({ reply }) => reply({})],
  [
    'a cancel',
    ({ id, response }) =>
      response
        .writeHead(200, STREAM)
        .write(event({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } })),
  ],
  ['an error', ({ fail }) => fail({ code: -32603, message: 'Restarting' })],
])('a subscription that the server ends with %s is opened again', async (_name, end) => {
  const { server } = await setUp(
    { 'subscriptions/listen': (turn) => turn.count === 1 && end(turn) },
    { era: 'modern' },
  );
  const [first, second] = await until(
    () => server.sent('subscriptions/listen').length > 1 && server.sent('subscriptions/listen'),
  );
  expect(second.params).toEqual(first.params);
});
