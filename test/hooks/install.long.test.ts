import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hookCommand, launcherIn } from '../../src/app/setup/hooks/command.js';
import { HookBox } from '../support/hooks.js';
import { lacks, PROGRAMS } from '../support/needs.js';
import { CLI } from '../support/sandbox.js';

const THEIRS = '{ "type": "command", "command": "./mine.sh" }';
const FILES = [
  [
    'claude-code',
    '.claude/settings.json',
    `{\r\n\t"model": "a",\r\n\t"hooks": {\r\n\t\t"PreToolUse": [{ "matcher": "Bash", "hooks": [${THEIRS}] }],\r\n\t\t"PostToolUse": []\r\n\t}\r\n}`,
  ],
  ['codex', '.codex/hooks.json', '{}'],
  [
    'gemini',
    '.gemini/settings.json',
    '{\n  // Mine.\n  "mcpServers": {\n    "a": { "command": "a" }\n  }\n}\n',
  ],
  ['copilot', '.copilot/hooks/mcp-approval-proxy.json', undefined],
  ['cursor', '.cursor/hooks.json', `{"version":1,"hooks":{"preToolUse":[${THEIRS}]}}`],
];

test.each(FILES)(
  '%s: wrap --hooks installs once, and unwrap restores the bytes',
  async (client, file, original) => {
    const box = new HookBox();
    if (original) box.write(file, original);
    expect(await box.cli('wrap', client, '--hooks')).toMatchObject({ code: 0 });
    expect(box.read(file)).toContain(`hook ${client} --config`);
    if (original?.includes('mine.sh')) expect(box.read(file)).toContain(THEIRS);
    expect((await box.cli('wrap', client, '--hooks')).stdout).toContain('Nothing to change');
    expect(await box.cli('unwrap', client)).toMatchObject({ code: 0 });
    expect(box.read(file)).toBe(original);
  },
);

test('unwrap --hooks keeps later edits and wrapped servers, and works under a broken config', async () => {
  const box = new HookBox();
  box.write('.claude.json', '{ "mcpServers": { "a": { "command": "a" } } }');
  await box.cli('wrap', 'claude-code', '--hooks');
  const settings = JSON.parse(box.read('.claude/settings.json'));
  settings.hooks.PreToolUse[0].hooks.push(JSON.parse(THEIRS));
  box.write('.claude/settings.json', JSON.stringify({ model: 'b', ...settings }));
  box.write('proxy.config.json', '{');
  expect((await box.cli('unwrap', 'claude-code', '--hooks')).code).toBe(0);
  expect(JSON.parse(box.read('.claude/settings.json'))).toEqual({
    model: 'b',
    hooks: { PreToolUse: [{ hooks: [JSON.parse(THEIRS)] }] },
  });
  expect(box.read('.claude.json')).toContain('--caller');
});

test('what cannot take a hook is refused, and left as it is', async () => {
  const box = new HookBox();
  box.write('.codex/hooks.json', '{ "hooks": [] }');
  expect((await box.cli('wrap', 'codex', '--hooks')).stderr).toContain('left as it is');
  expect((await box.cli('wrap', 'zed', '--hooks')).stderr).toContain('There is no hook for "zed"');
  expect(box.read('.codex/hooks.json')).toBe('{ "hooks": [] }');
});

test('doctor says what is guarded, when the hook last ran, and what keeps it from running', async () => {
  const box = new HookBox({ rules: [{ allow: 'claude-code/Read' }] });
  box.write('.gemini/settings.json', '{}');
  await box.cli('wrap', 'claude-code', '--hooks');
  expect((await box.json('doctor')).problems).toMatchObject([
    { message: expect.stringMatching(/has not run yet/) },
  ]);
  await box.claude('Read', { file_path: 'a' });
  expect(await box.json('doctor')).toMatchObject({
    problems: [],
    hooks: [
      { client: 'gemini', installed: false, guarded: false },
      { client: 'claude-code', guarded: true, lastRan: expect.stringMatching(/^\d{4}-/) },
    ],
  });
  const moved = JSON.parse(box.read('.claude/settings.json').replaceAll(CLI, '/gone/cli.js'));
  box.write('.claude/settings.json', JSON.stringify({ ...moved, disableAllHooks: true }));
  const { code, stdout } = await box.cli('doctor');
  expect(code).toBe(1);
  expect(stdout).toMatch(/may not be guarded.*is turned off.*\/gone\/cli\.js, which has moved/s);
});

test.each(FILES.slice(0, 2))(
  '%s: doctor names an entry that fails open, and wrap mends it',
  async (client, file) => {
    const box = new HookBox();
    await box.cli('wrap', client, '--hooks');
    const current = box.read(file);
    box.write(file, current.replace(/,\s*"onFailure": "block"/g, ''));
    expect((await box.cli('doctor')).stdout).toMatch(/lacks "onFailure": "block" for .*PreToolUse/);
    await box.cli('wrap', client, '--hooks');
    expect(JSON.parse(box.read(file))).toEqual(JSON.parse(current));
    expect((await box.cli('doctor')).stdout).not.toContain('onFailure');
  },
);

test("wrap takes the hook off Copilot CLI's prompt, and says how to be asked once", async () => {
  const box = new HookBox();
  const file = '.copilot/hooks/mcp-approval-proxy.json';
  await box.cli('wrap', 'copilot', '--hooks');
  const { version, hooks } = JSON.parse(box.read(file));
  box.write(file, JSON.stringify({ version, hooks: { permissionRequest: hooks.preToolUse, ...hooks } }));
  expect((await box.cli('wrap', 'copilot', '--hooks')).stdout).toMatch(/asked once.*--allow-all-tools/);
  expect(JSON.parse(box.read(file))).toEqual({ version, hooks });
});

describe.each([
  ['bash', 'posix', ['-c']],
  ['PowerShell', 'powershell', ['-NoProfile', '-Command']],
])('the line for %s', (shell, form, flags) => {
  if (lacks(shell)) return void test.skip('needs its shell');

  test('judges from a folder with an odd name, and blocks when Node has gone', () => {
    const box = new HookBox();
    const odd = box.path("it's $a b");
    mkdirSync(odd);
    symlinkSync(process.execPath, `${odd}/node`);
    const launcher = { node: `${odd}/node`, script: CLI, config: box.configFile, home: `${odd}/state` };
    const run = (command) =>
      spawnSync(PROGRAMS[shell], [...flags, command], {
        input: JSON.stringify(box.event('Read', { file_path: '.env' })),
        env: { HOME: box.folder, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' },
        encoding: 'utf8',
      });
    const line = hookCommand('claude-code', launcher)[form];
    expect({ ...launcherIn(line), home: launcher.home }).toEqual(launcher);
    expect(run(line)).toMatchObject({ status: 0, stdout: expect.stringContaining('"deny"') });
    expect(box.read("it's $a b/state/store.db")).toBeDefined();
    const gone = hookCommand('claude-code', { ...launcher, node: '/gone/node' })[form];
    expect(run(gone)).toMatchObject({ status: 2, stderr: expect.stringContaining('delete its entries') });
  });
});
