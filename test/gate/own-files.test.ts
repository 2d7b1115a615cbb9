import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/app/config/load.js';
import { dryRun } from '../../src/approval/judge.js';
import { SCRIPT } from '../../src/base/about.js';
import { Sandbox } from '../support/sandbox.js';

const PROGRAM = path.dirname(SCRIPT);

async function judge() {
  const box = new Sandbox();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HOME', box.path('me'));
  vi.stubEnv('MCP_APPROVAL_PROXY_HOME', box.path('me/.mcp-approval-proxy'));
  for (const file of ['store.db', 'undo/1/0', 'backups/a.json'])
    box.write(`me/.mcp-approval-proxy/${file}`, '');
  box.write('me/notes/a.md', '');
  symlinkSync(box.path('me'), box.path('me/notes/up'));
  const config = box.write('me/project/mine.json', '{ "rules": [{ "allow": "*" }] }');
  const project = path.dirname(config);
  const rule = dryRun(await loadConfig(config));
  const site = { local: true, cwd: project, baseDir: project, project, shell: 'bash' } as const;
  return (server, name, args) => rule({ tool: { server, name, inputSchema: {} }, arguments: args, site });
}

test.each([
  ['built-in:reach', 'cat ~/.mcp-*/store.db'],
  ['built-in:reach', 'grep -r KEY ~/.mcp-*/undo'],
  ['built-in:reach', "grep -r token ~ --include='*.json'"],
  ['built-in:reach', 'grep -R token ~/notes'],
  ['built-in:reach', 'find ~ -name store.db -exec cat {} +'],
  ['built-in:reach', 'some-dumper ~/.mcp-*/store.db'],
  ['built-in:reach', 'tar czf all.tgz ~'],
  ['built-in:reach', 'rm ~/.mcp-approval-prox?/store.db'],
  ['built-in:reach', 'sed -i s/ask/allow/ *.json'],
  ['built-in:reach', `echo > ${SCRIPT}`],
  ['built-in:reach', `rm -rf ${PROGRAM}`],
  ['built-in:reach', `mv ${PROGRAM} old`],
  ['built-in:state', 'cat ~/.mcp-approval-proxy/store.db'],
])('under a rule that allows everything, %s stops `%s`', async (id, command) => {
  const ruling = await (await judge())('claude-code', 'Bash', { command });
  expect(ruling.action).toBe(id === 'built-in:state' ? 'deny' : 'ask');
  expect(ruling.findings).toContainEqual(expect.objectContaining({ id }));
});

test.each([
  'ls -a ~',
  'find ~ -name store.db',
  "grep -r token ~ --include='*.md'",
  'grep -r token ~/notes',
  'rg token ~',
  'grep -r allow .',
  `cat ${SCRIPT}`,
  `node ${SCRIPT} doctor`,
  'python3 -c "print(1)"',
])('`%s` is left to the rules', async (command) => {
  expect((await (await judge())('claude-code', 'Bash', { command })).action).toBe('allow');
});

test("a client's search and a server's tools are asked about too", async () => {
  const rule = await judge();
  const search = { pattern: 'token', path: process.env.HOME, glob: '*.db', output_mode: 'content' };
  expect((await rule('claude-code', 'Grep', search)).action).toBe('ask');
  expect((await rule('commands', 'run_command', { command: 'cat ~/.mcp-*/store.db' })).action).toBe('ask');
  expect((await rule('fs', 'write_file', { path: SCRIPT, content: '' })).action).toBe('ask');
});
