// Which files `wrap` finds, and what it leaves alone.
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { CLI, runToEnd, Sandbox } from '../support/sandbox.js';

const holding = (key, entry = {}, more = {}) =>
  JSON.stringify({ [key]: { a: { command: 'a', ...entry } }, ...more });
const cliIn = (box, folder, ...args) =>
  runToEnd(process.execPath, [CLI, ...args], { env: box.env, cwd: box.path(folder) });
const holdIn = (text) => Number(/"--hold", *"([\d.]+)"/.exec(text)[1]);

test.runIf(process.platform === 'linux')(
  'wrap finds projects’ files from a subfolder, profiles and moved homes',
  async () => {
    const box = new Sandbox();
    const opencode = holding('mcp', { type: 'local', command: ['a'] });
    const files = [
      ['claude-code', 'work/claude/.claude.json', holding('mcpServers')],
      ['vscode', '.config/Code/User/profiles/-5f3a/mcp.json', holding('servers')],
      ['vscode', '.config/Code - Insiders/User/mcp.json', holding('servers')],
      ['zed', 'app/.zed/settings.json', holding('context_servers')],
      ['codex', 'app/.codex/config.toml', '[mcp_servers.a]\ncommand = "a"'],
      ['gemini', 'work/gemini/.gemini/settings.json', holding('mcpServers')],
      ['copilot', 'work/copilot/mcp-config.json', holding('mcpServers')],
      ['copilot', 'app/.github/mcp.json', holding('mcpServers')],
      ['opencode', 'work/opencode.json', `{ "mcp": ${opencode.replace('mcp', 'servers')} }`],
      ['opencode', 'app/.opencode/opencode.jsonc', opencode],
    ].map(([client, file, text]) => ({
      client,
      file: box.write(file, text),
      servers: [{ name: 'a', state: 'unguarded' }],
    }));
    box.write('app/.git/HEAD', '');
    box.write('app/src/keep', '');
    Object.assign(box.env, {
      CLAUDE_CONFIG_DIR: box.path('work/claude'),
      GEMINI_CLI_HOME: box.path('work/gemini'),
      COPILOT_HOME: box.path('work/copilot'),
      OPENCODE_CONFIG: box.path('work/opencode.json'),
    });
    expect(JSON.parse((await cliIn(box, 'app/src', 'wrap', '--json')).stdout)).toEqual(files);
  },
);

test.each([
  ['claude-code', holding('mcpServers', { timeout: 30_000 }), 24],
  ['zed', holding('context_servers', { timeout: 20 }), 16],
  ['zed', holding('context_servers', { timeout: 20_000 }), 16],
  ['zed', holding('context_servers', {}, { context_server_timeout: 10 }), 8],
  [
    'opencode',
    holding('mcp', { type: 'local', command: ['a'] }, { experimental: { mcp_timeout: 1000 } }),
    0.8,
  ],
])('the hold is shorter than the time limit: %s with %s', async (client, text, hold) => {
  const box = new Sandbox();
  await box.cli('wrap', client, '--file', box.write('file.json', text));
  expect(holdIn(box.read('file.json'))).toBe(hold);
});

test('a second wrap shortens the hold to a time limit that was set since', async () => {
  const box = new Sandbox();
  box.write('.claude.json', holding('mcpServers'));
  await box.cli('wrap', 'claude-code');
  box.write('.claude.json', box.read('.claude.json').replace('"command"', '"timeout":60000,"command"'));
  await box.cli('wrap', 'claude-code');
  expect(holdIn(box.read('.claude.json'))).toBe(48);
});

test('a config that exists gets a preset only when that is asked for, and keeps all else', async () => {
  const box = new Sandbox();
  const config = '{\n  // Mine\n  "rules": [{ "deny": "a/x" }]\n}\n';
  box.write('proxy.config.json', config);
  box.write('.cursor/mcp.json', holding('mcpServers'));
  await box.cli('wrap', 'cursor', '--preset', 'coding', '--dry-run');
  expect((await box.cli('wrap', 'cursor', '--yes')).stdout).toContain('--preset coding');
  expect(box.read('proxy.config.json')).toBe(config);
  await box.cli('init', '--preset', 'read-only');
  await box.cli('wrap', 'cursor', '--preset', 'coding');
  expect(box.read('proxy.config.json')).toBe(config.replace(']\n', '],\n  "preset": "coding"\n'));
  expect((await box.cli('init', '--preset', 'codign')).code).toBe(2);
});

describe.skipIf(lacks('git'))('a file that git tracks', () => {
  const shared = JSON.stringify(
    { mcpServers: { a: { command: 'a' }, b: { type: 'http', url: 'https://example.com' } } },
    null,
    2,
  );
  const own = '{\n  "numStartups": 3\n}\n';
  function repository() {
    const box = new Sandbox();
    box.write('.claude.json', own);
    box.write('app/.mcp.json', shared);
    for (const args of [
      ['init', '-q'],
      ['add', '.'],
    ])
      execFileSync('git', args, { cwd: box.path('app') });
    return [box, async (...args) => (await cliIn(box, 'app', ...args)).stdout];
  }

  test('is left alone with a warning, unless --shared is given', async () => {
    const [box, cli] = repository();
    expect(await cli('wrap', 'claude-code', '--yes')).toMatch(
      /warning: .*tracked by git.*--private.*Still unguarded:\n {2}- a/s,
    );
    expect([box.read('app/.mcp.json'), box.read('.claude.json')]).toEqual([shared, own]);
    expect(await cli('wrap', 'claude-code', '--shared')).toContain('Do not commit');
    expect(box.read('app/.mcp.json')).toContain(CLI);
  });

  test('gets wrapped copies in the private file with --private, which unwrap removes', async () => {
    const [box, cli] = repository();
    expect(await cli('wrap', 'claude-code', '--private')).not.toContain('- a');
    const { a, b } = JSON.parse(box.read('.claude.json')).projects[box.path('app')].mcpServers;
    expect([a.args.slice(-2), b.args.slice(-2)]).toEqual([
      ['--', 'a'],
      ['--url', 'https://example.com'],
    ]);
    expect(await cli('wrap', 'claude-code')).toMatch(/^Nothing to change/);
    const listed = JSON.parse(await cli('wrap', '--json')).filter(({ client }) => client === 'claude-code');
    expect(listed.flatMap(({ servers }) => servers).map(({ state }) => state)).toEqual([
      'guarded',
      'guarded',
    ]);
    await cli('unwrap', 'claude-code');
    expect([box.read('app/.mcp.json'), box.read('.claude.json')]).toEqual([shared, own]);
  });
});
