import { symlinkSync } from 'node:fs';
import { Client as ClientV2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { accept, connect, ScriptedClient, statusOf, textOf } from '../support/client.js';
import { CLI, realServer, Sandbox, start, until } from '../support/sandbox.js';

const INFO = { name: 'sdk-client', version: '1' };
const capabilities = { elicitation: {} };
const SDKS = {
  'the first SDK line': (answer) => {
    const client = new ClientV1(INFO, { capabilities });
    client.setRequestHandler(ElicitRequestSchema, answer);
    return [client, StdioV1];
  },
  ...Object.fromEntries(
    ['legacy', 'auto'].map((mode) => [
      `the current SDK line, ${mode}`,
      (answer) => {
        const client = new ClientV2(INFO, { capabilities, versionNegotiation: { mode } });
        client.setRequestHandler('elicitation/create', answer);
        return [client, StdioV2];
      },
    ]),
  ),
};

test.each(Object.keys(SDKS))('%s has calls allowed, denied and asked on the real servers', async (sdk) => {
  const box = new Sandbox({
    rules: [{ allow: ['fs/read_*', 'echo'] }, { deny: 'fs/move_file', reason: 'No moving.' }],
  });
  box.configure({
    mcpServers: {
      fs: box.filesystem(),
      all: { command: process.execPath, args: [realServer('everything')] },
    },
  });
  const answers = [accept('deny'), accept('allow')];
  const [client, Transport] = SDKS[sdk](async () => answers.shift());
  await client.connect(
    new Transport({ command: process.execPath, args: [CLI], env: box.env, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  const call = (name, args) => client.callTool({ name, arguments: args });
  const path = box.path('files/a.txt');

  expect((await client.listTools()).tools.find(({ name }) => name === 'fs__move_file')).toHaveProperty(
    'outputSchema',
  );
  expect(textOf(await call('fs__move_file', { source: path, destination: `${path}2` }))).toContain(
    'No moving.',
  );
  expect(statusOf(await call('fs__write_file', { path, content: 'one' }))).toBe('denied');
  expect(box.read('files/a.txt')).toBeUndefined();
  expect(statusOf(await call('fs__write_file', { path, content: 'two' }))).toBe('ran');
  expect(textOf(await call('fs__read_text_file', { path }))).toBe('two');
  // This server's instructions follow, if it was slow to start.
  expect((await call('all__echo', { message: 'hi' })).content[0].text).toBe('Echo: hi');
  if (sdk.endsWith('auto')) expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
});

test('path rules hold against the real filesystem server', async () => {
  const when = (folder) => ({ path: { within: `files/${folder}` } });
  const box = new Sandbox({
    holdSeconds: 0,
    rules: [
      { allow: 'write_file', when: when('ok') },
      { deny: '*', when: when('secret') },
    ],
  });
  box.configure({ mcpServers: { fs: box.filesystem() } });
  for (const folder of ['ok', 'ok2', 'secret']) box.write(`files/${folder}/keep`, '');
  symlinkSync('../secret', box.path('files/ok/link'));
  const client = await connect(box);
  const write = (path) => client.call('write_file', { path, content: 'x' });
  const statuses = await Promise.all(
    ['ok/a', 'ok2/a', 'ok/../secret/a', 'ok/link/a'].map((name) =>
      write(`${box.path('files')}/${name}`).then(statusOf),
    ),
  );
  expect(statuses).toEqual(['ran', 'pending', 'denied', 'denied']);
  expect(textOf(await write('secret/a'))).toMatch(/denied.*it is relative: give it as a plain absolute path/);
  expect(['ok', 'ok2', 'secret'].map((folder) => box.read(`files/${folder}/a`))).toEqual([
    'x',
    undefined,
    undefined,
  ]);
});

test("a modern client's roots reach the filesystem server, which asks for them outside any call", async () => {
  const box = new Sandbox({ default: 'allow' });
  box.configure({ mcpServers: { fs: box.filesystem() } });
  box.write('root/a', '');
  const client = await connect(box, {
    era: 'modern',
    capabilities: { roots: {} },
    answer: () => ({ roots: [{ uri: `file://${box.path('root')}` }] }),
  });
  await expect
    .poll(async () => textOf(await client.call('list_allowed_directories')))
    .toContain(box.path('root'));
});

describe('directly and through the proxy, the answers are equal', () => {
  const tool = (name, args = {}) => ['tools/call', { name, arguments: args }];
  const COMMON = [
    ['tools/list'],
    ['prompts/list'],
    ['resources/list'],
    ['resources/templates/list'],
    ['ping'],
    ['no/such/method'],
  ];
  const REQUESTS = {
    everything: () => [
      tool('echo', { message: 'é\n😀' }),
      tool('get-sum', { a: 1.5, b: 2 }),
      tool('get-sum', { a: 'x' }),
      tool('get-tiny-image'),
      tool('get-structured-content', { location: 'Chicago' }),
      tool('get-annotated-message', { messageType: 'error', includeImage: true }),
      tool('get-resource-links', { count: 2 }),
      tool('get-roots-list'),
      tool('trigger-sampling-request', { prompt: 'hi' }),
      ['prompts/get', { name: 'args-prompt', arguments: { city: 'Oslo' } }],
      ['prompts/get', { name: 'missing' }],
      ['resources/read', { uri: 'demo://resource/static/document/architecture.md' }],
      ['resources/read', { uri: 'demo://missing' }],
      [
        'completion/complete',
        {
          ref: { type: 'ref/prompt', name: 'completable-prompt' },
          argument: { name: 'department', value: 'E' },
        },
      ],
      ['logging/setLevel', { level: 'error' }],
      ['resources/subscribe', { uri: 'demo://resource/dynamic/text/1' }],
    ],
    filesystem: (files) => [
      tool('write_file', { path: `${files}/a`, content: 'one\n' }),
      tool('edit_file', { path: `${files}/a`, edits: [{ oldText: 'one', newText: 'two' }], dryRun: true }),
      tool('read_multiple_files', { paths: [`${files}/a`, `${files}/missing`] }),
      tool('directory_tree', { path: files }),
      tool('read_text_file', { path: '/outside' }),
    ],
    memory: () => [
      tool('create_entities', { entities: [{ name: 'a', entityType: 't', observations: ['o'] }] }),
      tool('read_graph'),
      tool('delete_entities', { entityNames: ['a'] }),
    ],
  };

  test.each(Object.keys(REQUESTS))('%s', async (name) => {
    const box = new Sandbox({ default: 'allow' });
    const files = box.filesystem().args[1];
    const entry = {
      command: process.execPath,
      args: [realServer(name), ...(name === 'filesystem' ? [files] : [])],
      env: { MEMORY_FILE_PATH: box.path('memory.jsonl') },
    };
    box.configure({ mcpServers: { real: entry } });
    const options = {
      capabilities: { roots: {}, sampling: {}, elicitation: {} },
      answer: (method) =>
        method === 'roots/list'
          ? { roots: [{ uri: `file://${files}`, name: 'work' }] }
          : { role: 'assistant', model: 'm', content: { type: 'text', text: 'ok' } },
    };
    async function transcript(client) {
      if (name !== 'memory') await until(() => client.questions.length > 0);
      const replies = [client.hello.serverInfo, client.hello.instructions];
      for (const request of [...COMMON, ...REQUESTS[name](files)])
        replies.push([request, await client.begin(...request).reply]);
      return replies;
    }
    const direct = await transcript(
      await new ScriptedClient(options)
        .overStdio(start(entry.command, entry.args, { env: entry.env }))
        .open(),
    );
    // A first run may answer its handshake before the server has.
    const first = await connect(box, options);
    await first.toolNames();
    first.child.stdin.end();
    await first.child.exited;
    expect(await transcript(await connect(box, options))).toEqual(direct);
    expect(
      direct.filter((reply) => reply?.[1]?.result?.content && !reply[1].result.isError).length,
    ).toBeGreaterThanOrEqual(3);
  });
});
