import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parseJsonc } from '../../src/base/json/jsonc.js';
import { accept, ScriptedClient, statusOf } from '../support/client.js';
import { serve } from '../support/http.js';
import { sandboxWithInbox } from '../support/inbox.js';
import { lacks } from '../support/needs.js';
import { CLI, realServer, Sandbox, start } from '../support/sandbox.js';
import { onTerminal, quoted } from '../support/terminal.js';
import { FILES, launchOf, realisticFile } from './clients.js';

const meaningOf = (text) =>
  text.includes('[mcp_servers') ? parseToml(text.slice(1)) : parseJsonc(text, 'file').value;
const serversIn = (text) => Object.entries(meaningOf(text)).find(([key]) => /servers|^mcp$/i.test(key))[1];
const commentsIn = (text) => text.match(/(?<!:)\/\/ .*|\/\*.*\*\/|# .*/g);

describe.each(Object.keys(FILES))('%s', (name) => {
  test('wrap guards its servers, a second wrap changes nothing, and unwrap restores the bytes, or an edited entry’s meaning', async () => {
    const box = new Sandbox({ mcpServers: {} });
    const folder = box.write('My Données/keep', '').replace('/keep', '');
    const original = realisticFile(name, { command: 'node', args: [realServer('filesystem'), folder] });
    const file = box.write(FILES[name], original);
    chmodSync(file, 0o640);
    const cli = (...args) => box.cli(...args, ...(process.platform === 'linux' ? [] : ['--file', file]));

    await cli('wrap', name, '--dry-run');
    expect(box.read(FILES[name])).toBe(original);
    const { code, stdout, stderr } = await cli('wrap', name);
    expect(code, stderr).toBe(0);
    expect(stdout).toMatch(/Still unguarded:.*off: it is disabled.*sso: .*built-in tools.*asked once/s);
    expect(stdout).not.toMatch(/header-secret|env-secret/);
    const wrapped = box.read(FILES[name]);
    expect(wrapped).toMatch(/^\uFEFF/);
    expect(wrapped).not.toMatch(/[^\r]\n/);
    expect([commentsIn(wrapped), statSync(file).mode & 0o777]).toEqual([commentsIn(original), 0o640]);
    expect(readdirSync(`${box.state}/backups`).map((backup) => box.read(`state/backups/${backup}`))).toEqual([
      original,
    ]);
    const servers = serversIn(wrapped);
    const [fs, remote] = [servers.fs, servers.remote].map(launchOf);
    expect(remote.args.join(' ')).toMatch(/--url https:\/\/example\.com\/mcp .*--header Authorization=\w+/);
    expect(Object.values(remote.env)).toContain('Bearer header-secret');
    expect(servers.fs.required).toBe(name === 'codex' ? true : undefined);
    await cli('wrap', name);
    expect(box.read(FILES[name])).toBe(wrapped);

    const child = start(fs.command, fs.args, {
      cwd: '/',
      env: { HOME: box.folder, PATH: '/nowhere', ...fs.env },
    });
    const client = await new ScriptedClient({ answer: () => accept('allow') }).overStdio(child).open();
    expect(statusOf(await client.call('write_file', { path: `${folder}/é.txt`, content: 'hi' }))).toBe('ran');
    expect([box.read('My Données/é.txt'), client.questions[0].params.message]).toEqual([
      'hi',
      expect.stringContaining(`${name} wants to call fs/write_file`),
    ]);

    await cli('unwrap', name);
    expect(box.read(FILES[name])).toBe(original);

    box.write(FILES[name], wrapped.replace('env-secret', 'edited-since'));
    await cli('unwrap', name);
    const restored = box.read(FILES[name]);
    expect(meaningOf(restored)).toEqual(meaningOf(original.replace('env-secret', 'edited-since')));
    expect(commentsIn(restored)).toEqual(commentsIn(original));
  });
});

test('wrap takes --only, writes through a link, makes a starter config, and refuses a broken file', async () => {
  const box = new Sandbox();
  box.env.MCP_APPROVAL_PROXY_CONFIG = '';
  const text =
    '{\n  "mcpServers": {\n    "a": { "command": "a", "args": ["x"] },\n    "b": { "command": "b" }\n  }\n}\n';
  box.write('.cursor/keep', '');
  symlinkSync(box.write('dotfiles/mcp.json', text), box.path('.cursor/mcp.json'));
  await box.cli('wrap', 'cursor', '--only', 'a');
  expect(lstatSync(box.path('.cursor/mcp.json')).isSymbolicLink()).toBe(true);
  expect(await box.json('wrap')).toMatchObject([
    { client: 'cursor', servers: [{ state: 'guarded' }, { state: 'unguarded' }] },
  ]);
  expect(await box.json('check')).toMatchObject({ ok: true, file: `${box.state}/proxy.config.json` });
  expect((await box.cli('init')).code).toBe(1);
  await box.cli('unwrap', 'cursor');
  expect(box.read('dotfiles/mcp.json')).toBe(text);
  expect(await box.cli('wrap', 'cursor', '--file', box.write('cut.json', text.slice(0, 40)))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cut.json:3'),
  });
});

test('doctor reports each kind of fault with its fix', async () => {
  const box = await sandboxWithInbox({
    rules: [
      { allow: 'up/ecoh' },
      { allow: 'up/write', when: { pth: { present: true } } },
      { deny: 'up/shell', when: { cwd: { within: '/etc' } } },
      { allow: 'fs/read_*' },
    ],
  });
  box.write(
    '.cursor/mcp.json',
    JSON.stringify({ mcpServers: { fs: box.filesystem(), loose: { command: 'x' } } }),
  );
  await box.cli('wrap', 'cursor', '--only', 'fs');
  const healthy = await box.cli('doctor');
  expect(healthy).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/fs: started, with \d+ tools/),
  });

  box.write(
    '.cursor/mcp.json',
    box.read('.cursor/mcp.json').replace(/"command":"[^"]*"/, '"command":"/old/node"'),
  );
  box.configure({
    mcpServers: {
      up: box.scripted(),
      gone: { command: 'no-such-server' },
      unset: { command: `\${NOT_SET_ANYWHERE}` },
    },
  });
  chmodSync(box.configFile, 0o666);
  await serve((_request, response) => response.end(), box.config.inbox.port);
  const { code, stdout } = await box.cli('doctor');
  expect(code).toBe(1);
  const faults = [
    /not found on the PATH/,
    /NOT_SET_ANYWHERE is not set/,
    /matches no tool\.\s+Did you mean "up\/echo"/,
    /argument "pth"\.\s+Did you mean "path"/,
    /evades rule 3/,
    /"loose" is unguarded\.\s+Run: wrap cursor/,
    /\/old\/node, which has moved/,
    /Others can write/,
    /port \d+ is taken/,
  ];
  for (const fault of faults) expect(stdout).toMatch(fault);
  await box.cli('wrap', 'cursor', '--only', 'fs');
  expect(box.read('.cursor/mcp.json')).not.toContain('/old/node');
});

describe.skipIf(lacks('script'))('on a terminal', () => {
  test('wrap asks first, and with no config offers the recommended rules', async () => {
    const box = new Sandbox();
    box.write('.cursor/mcp.json', JSON.stringify({ mcpServers: { up: box.scripted() } }));
    const terminal = onTerminal(quoted([process.execPath, CLI, 'wrap', 'cursor']), {
      env: { ...box.env, MCP_APPROVAL_PROXY_CONFIG: '', TERM: 'xterm' },
      cwd: '/',
    });
    for (const [question, keys] of [
      ['Make this change, and start up once', '\r'],
      ['Start from a preset?', '\r'],
      ['Add them for these servers?', '\r'],
    ]) {
      await terminal.shows(question);
      terminal.type(keys);
    }
    await terminal.shows('Still unguarded');
    expect(parseJsonc(box.read('state/proxy.config.json'), 'file').value).toMatchObject({
      $schema: expect.stringContaining('config.schema.json'),
      preset: 'coding',
      rules: [{ allow: ['up/echo', 'up/search'] }],
    });
  });
});

test('a state folder that is given with a tilde reaches the client as the folder in the home', async () => {
  const box = new Sandbox({ mcpServers: {} });
  const file = box.write('mcp.json', JSON.stringify({ mcpServers: { up: box.scripted() } }));
  box.env.MCP_APPROVAL_PROXY_HOME = '~/state';
  await box.cli('wrap', 'cursor', '--file', file);
  expect(JSON.parse(box.read('mcp.json')).mcpServers.up.env.MCP_APPROVAL_PROXY_HOME).toBe(box.state);
});
