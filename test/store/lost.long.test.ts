import { copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connect, statusOf, textOf } from '../support/client.js';
import { ROOT, Sandbox, until } from '../support/sandbox.js';

/** Two proxies on one store, each of which has run a call. */
async function running() {
  const box = new Sandbox({ rules: [{ allow: 'echo' }] });
  const clients = await Promise.all([connect(box), connect(box)]);
  for (const client of clients) await client.call('echo', { when: 'before' });
  await expect.poll(() => box.audit('--status', 'ok')).toHaveLength(2);
  return { box, clients, file: `${box.state}/store.db` };
}

const replaceWith = (file, write) => {
  write(`${file}.new`);
  renameSync(`${file}.new`, file);
};

test.each([
  ['the file is deleted', 'was deleted', 0, ({ file }) => rmSync(file)],
  ['the file is emptied', 'was replaced', 2, ({ file }) => writeFileSync(file, '')],
  ['the state folder is deleted', 'was deleted', 0, ({ box }) => rmSync(box.state, { recursive: true })],
  ['the log is deleted', 'lost its log file', 2, ({ file }) => rmSync(`${file}-wal`)],
  [
    'a backup takes its place',
    'was replaced',
    0,
    ({ file }) => replaceWith(file, (to) => copyFileSync(`${ROOT}/test/fixtures/store-format-1.db`, to)),
  ],
])('when %s, the proxies say so and record in the store that is there', async (_, loss, kept, lose) => {
  const { box, clients, file } = await running();
  lose({ box, file });
  for (const client of [...clients, ...clients])
    expect(statusOf(await client.call('echo', { when: 'after' }))).toBe('ran');
  const rows = await box.audit();
  const count = (when) => rows.filter((row) => row.arguments?.when === when).length;
  expect([count('before'), count('after')]).toEqual([kept, 4]);
  expect(rows.find(({ status }) => status === 'reopened').reason).toContain(loss);
  expect(clients[0].child.log).toContain(`${loss} while in use`);
  expect(await box.json('audit', 'verify')).toMatchObject({ ok: true });

  const asked = clients[1].call('shell');
  const { id } = await until(async () => (await box.json('pending')).find(({ tool }) => tool === 'shell'));
  await box.cli('approve', id);
  expect(statusOf(await asked)).toBe('ran');
});

test('calls are refused while something else has taken the place of the store', async () => {
  const { box, clients, file } = await running();
  replaceWith(file, (to) => writeFileSync(to, 'not a store'.repeat(500)));
  expect(textOf(await clients[0].call('echo'))).toMatch(/^Nothing ran.*was replaced while in use/);
  expect(box.runs).toHaveLength(2);
  rmSync(file);
  expect(statusOf(await clients[0].call('echo'))).toBe('ran');
});
