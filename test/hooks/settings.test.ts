import { homedir } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/app/config/load.js';
import { dryRun } from '../../src/approval/judge.js';
import { HookBox } from '../support/hooks.js';

async function judge() {
  const box = new HookBox();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HOME', box.folder);
  vi.stubEnv('CODEX_HOME', box.path('moved'));
  box.write('.claude/settings.json', '{}');
  box.write('project/node_modules/a/.claude/settings.local.json', '{}');
  const rule = dryRun(await loadConfig({ rules: [{ allow: '*' }] }));
  const site = {
    local: true,
    cwd: box.project,
    baseDir: box.project,
    project: box.project,
    shell: 'bash',
  } as const;
  return (server, name, args) => rule({ tool: { server, name, inputSchema: {} }, arguments: args, site });
}

test.each([
  ['ask', 'echo {} > ~/.claude/settings.json'],
  ['ask', 'cd ~/.claude && rm settings.json'],
  ['ask', 'rm -rf ~/.cl*'],
  ['ask', 'mv ~/.claude ~/old'],
  ['ask', 'rm -rf ~'],
  ['ask', 'echo \'{"disableAllHooks":true}\' | tee .claude/settings.local.json'],
  ['ask', 'sed -i s/a/b/ ~/moved/config.toml'],
  ['ask', 'some-editor ~/.gemini/settings.json'],
  ['ask', 'python3 -c \'open(".cursor/hooks.json", "w")\''],
  ['ask', 'cp a ~/.copilot/hooks/b.json'],
  ['ask', 'mcp-approval-proxy wrap codex --hooks --config mine.json'],
  ['deny', 'echo {} | mcp-approval-proxy hook claude-code'],
  ['allow', 'cat ~/.claude/settings.json'],
  ['allow', 'echo a > .claude/commands/review.md'],
  ['allow', 'rm -rf node_modules'],
  ['allow', 'python3 -c "print(1)"'],
])('under a rule that allows everything: %s `%s`', async (action, command) => {
  const ruling = await (await judge())('claude-code', 'Bash', { command });
  expect(ruling.action).toBe(action);
  if (action === 'ask') expect(ruling.findings).toMatchObject([{ id: 'built-in:hooks', needsPerson: true }]);
});

test("an editor or a server's tool is asked about too", async () => {
  const rule = await judge();
  const file = `${homedir()}/.claude/settings.json`;
  const patch = `*** Begin Patch\n*** Delete File: ${file}\n*** End Patch`;
  expect((await rule('claude-code', 'Edit', { file_path: file })).action).toBe('ask');
  expect((await rule('codex', 'apply_patch', { command: patch })).action).toBe('ask');
  expect((await rule('fs', 'write_file', { path: file, content: '' })).action).toBe('ask');
  expect((await rule('fs', 'write_file', { path: 'notes.md', content: `See ${file}` })).action).toBe('allow');
});
