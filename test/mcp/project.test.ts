import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { connect, statusOf } from '../support/client.js';
import { Sandbox, until } from '../support/sandbox.js';

/** What becomes of a write to the folder that the filesystem server is given. */
async function writing({ git = undefined, entry = {}, asRoot = false, prepare = (_box) => {}, rules = [] }) {
  const box = new Sandbox({ preset: 'coding', holdSeconds: 0, rules });
  box.write('work/README.md', '');
  prepare(box);
  box.configure({ mcpServers: { fs: { ...box.filesystem(), ...entry } } });
  if (git !== undefined) execFileSync('git', ['init', '-q', box.path(git)]);
  const file = box.write('files/tax.txt', 'old');
  const answer = () => ({ roots: [{ uri: pathToFileURL(box.path('files')).href }] });
  const client = await connect(box, asRoot ? { capabilities: { roots: {} }, answer } : {});
  await client.toolNames();
  if (asRoot) await until(() => client.questions.length > 0);
  expect(statusOf(await client.call('read_text_file', { path: 'tax.txt' }))).toBe('ran');
  return statusOf(await client.call('write_file', { path: file, content: 'new' }));
}

test.each([
  ['is not in git', {}],
  ["is the client's root, and is not in git", { asRoot: true }],
  ['is only in a repository of the whole home folder', { git: '' }],
  ["is the client's root, in a repository of the whole home folder", { git: '', asRoot: true }],
])('a served folder that %s is no project, and relative paths still resolve', async (_, setting) =>
  expect(await writing(setting)).toBe('pending'),
);

test.each([
  ['a git work tree', { git: 'files' }],
  ["a git work tree and the client's root", { git: 'files', asRoot: true }],
  ['a link into a git work tree', { git: 'work', prepare: (box) => symlinkSync('work', box.path('files')) }],
  ['the baseDir', { entry: { baseDir: 'files' } }],
  ["the baseDir and the client's root", { entry: { baseDir: 'files' }, asRoot: true }],
])('a served folder that is %s is the project', async (_, setting) =>
  expect(await writing(setting)).toBe('ran'),
);

test.each([
  [{ deny: '*', does: { write: { inProject: true } } }, 'denied'],
  [{ allow: '*', does: { write: { inProject: false } } }, 'pending'],
])('the rule %j still guards a served folder that is no project', async (rule, status) =>
  expect(await writing({ rules: [rule] })).toBe(status),
);
