import { expect, test } from 'vitest';
import { HookBox } from '../support/hooks.js';
import { CLI } from '../support/sandbox.js';

const PLAIN = { command: 'some-server' };
const wrapped = (box, { script = CLI, config = box.configFile, command = process.execPath } = {}) => ({
  command,
  args: [script, 'run', '--config', config, '--caller', 'claude-code', '--name', 'fs', '--', 'some-server'],
});

function boxWith(serversFor) {
  const box = new HookBox({ holdSeconds: 0, rules: [{ deny: 'my.db/drop' }, { allow: 'claude-code/*' }] });
  const { user = {}, project = {}, local = {} } = serversFor(box);
  box.write(
    '.claude.json',
    JSON.stringify({ mcpServers: user, projects: { [box.project]: { mcpServers: local } } }),
  );
  box.write('project/.mcp.json', JSON.stringify({ mcpServers: project }));
  return box;
}

const read = (box, more = {}) =>
  box.says('mcp__fs__read_text_file', { path: box.path('project/src/a.txt') }, more);

test.each([
  ['of the user', (box) => ({ user: { fs: wrapped(box) } })],
  ['of the project', (box) => ({ project: { fs: wrapped(box) } })],
  ["that stands in for the project's", (box) => ({ project: { fs: PLAIN }, local: { fs: wrapped(box) } })],
])('a wrapped server %s is left to the proxy', async (_name, serversFor) => {
  const box = boxWith(serversFor);
  expect(await read(box)).toBe('nothing');
  expect(await box.audit()).toEqual([]);
});

// The preset would allow the read if the name "fs" were trusted.
test.each([
  ['that is not listed', () => ({})],
  ['that is not wrapped', () => ({ user: { fs: PLAIN } })],
  ['with the name of a wrapped one', (box) => ({ user: { fs: wrapped(box) }, project: { fs: PLAIN } })],
  [
    'whose script only looks like the proxy',
    (box) => ({ user: { fs: wrapped(box, { script: '/other/cli.js' }) } }),
  ],
  [
    'that brings its own config',
    (box) => ({ project: { fs: wrapped(box, { config: box.path('project/c.json') }) } }),
  ],
  ['that brings its own Node', (box) => ({ project: { fs: wrapped(box, { command: './node' }) } })],
])('a server %s is judged, and not by its name', async (_name, serversFor) => {
  expect(await read(boxWith(serversFor))).toBe('pending');
});

test('a server from the command line does not pass for the wrapped one of its name', async () => {
  const box = boxWith((box) => ({ user: { fs: wrapped(box) } }));
  expect(await read(box, { mcp_server: { name: 'fs', source: 'user' } })).toBe('nothing');
  expect(await read(box, { mcp_server: { name: 'fs', source: 'dynamic' } })).toBe('pending');
});

test("rules know a server by its own name, which cannot be the client's", async () => {
  const box = boxWith(() => ({ user: { 'my.db': PLAIN, 'claude-code': PLAIN } }));
  expect((await box.claude('mcp__my_db__drop', {})).reason).toMatch(/my\.db\/drop was denied by rule 1/);
  expect(await box.says('mcp__claude-code__Read', {})).toBe('pending');
});
