import { symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { answerRequest } from '../../src/inbox/requests/answers.js';
import { outcomesOf } from '../../src/store/audit/outcomes.js';
import { openStore } from '../../src/store/store.js';
import { approvalOf, connect, statusOf, textOf } from '../support/client.js';
import { Sandbox } from '../support/sandbox.js';

/** Two proxies, each with a real filesystem server, on one file. */
async function onFile(text, config = {}) {
  const box = new Sandbox(config);
  box.configure({ mcpServers: { fs: box.filesystem() } });
  const file = box.write('files/a.txt', text);
  const clients = await Promise.all([connect(box), connect(box)]);
  const store = await openStore(`${box.state}/store.db`);
  onTestFinished(() => store.close());
  const edit = (oldText, newText, side = 0, path = file) =>
    clients[side].call('edit_file', { path, edits: [{ oldText, newText }] });
  const allow = (id, more = {}) =>
    answerRequest(store, id, { allow: true, ...more }, { by: 'dana', demand: 2 });
  const allowAll = async (count) => Promise.all((await box.pending(count)).map(({ id }) => allow(id)));
  return { box, store, clients, file, edit, allow, allowAll, read: () => box.read('files/a.txt') };
}

test.each(['\n', '\r\n'])(
  'edits of different lines ending in %j all land, through two processes and a link',
  async (end) => {
    const words = ['alpha', 'beta', 'gamma', 'delta', 'kappa', 'omega'];
    const { box, file, edit, allowAll, read } = await onFile(words.map((word) => word + end).join(''));
    symlinkSync(file, box.path('files/link'));
    const calls = words.map((word, n) =>
      edit(word, `${n}a\n${n}b`, n % 2, n === 3 ? box.path('files/link') : file),
    );
    await allowAll(6);
    expect((await Promise.all(calls)).map(statusOf)).toEqual(words.map(() => 'ran'));
    expect(read()).toBe(words.map((_, n) => `${n}a\n${n}b\n`).join(''));
  },
);

test('edits by a relative path, which have no diff, run in turn too', async () => {
  const words = ['alpha', 'beta', 'gamma', 'delta'];
  const { edit, allowAll, read } = await onFile(words.join('\n'));
  const calls = words.map((word) => edit(word, word.toUpperCase(), 0, 'a.txt'));
  await allowAll(4);
  await Promise.all(calls);
  expect(read()).toBe(words.join('\n').toUpperCase());
});

test('edits that a grant allows run in turn', async () => {
  const words = ['alpha', 'beta', 'gamma', 'delta'];
  const { box, edit, allow, read } = await onFile(['first', ...words].join('\n'));
  const first = edit('first', 'FIRST');
  await allow((await box.pending())[0].id, { remember: { scope: 'tool' } });
  await first;
  await Promise.all(words.map((word) => edit(word, word.toUpperCase())));
  expect(read()).toBe(['first', ...words].join('\n').toUpperCase());
});

test('of two overwrites allowed together one runs, and the other is asked again', async () => {
  const { box, clients, file, allowAll, read } = await onFile('old\n');
  const calls = ['one\n', 'two\n'].map((content) => clients[0].call('write_file', { path: file, content }));
  await allowAll(2);
  const winner = await Promise.race(calls.map((call, n) => call.then(() => ['one\n', 'two\n'][n])));
  expect((await box.pending())[0].reason).toContain('The file changed');
  expect(read()).toBe(winner);
});

test.each([
  ['whose text is gone', 'a\nb\n', ['a\nb', 'c'], ['b', 'd'], 'c\n'],
  ['whose text now comes earlier too', 'top\nb\n', ['top', 'b\ntop'], ['b', 'd'], 'b\ntop\nb\n'],
  ['that would move on to a second place', 'x\nmid\nx\n', ['x\nmid', 'mid'], ['x', 'y'], 'mid\nx\n'],
])('an edit %s is not run, and the model and the person are told', async (_, text, first, second, left) => {
  const { box, store, edit, allowAll, read } = await onFile(text, { holdSeconds: 0 });
  const ids = [await edit(...first), await edit(...second)].map((result) => approvalOf(result).requestId);
  await allowAll(2);
  expect(statusOf(await edit(...first))).toBe('ran');
  expect(textOf(await edit(...second))).toMatch(/^Nothing ran.*The file changed after the approval/);
  expect(read()).toBe(left);
  expect((await box.pending())[0].reason).toContain('The file changed');
  const outcomes = await outcomesOf(store, ids);
  expect(ids.map((id) => outcomes.get(id))).toMatchObject([
    { state: 'ran', by: 'dana' },
    { state: 'stopped', reason: expect.stringContaining('The file changed') },
  ]);
});
