import { expect, onTestFinished, test } from 'vitest';
import { ExactNumber } from '../../src/base/json/values.js';
import { settle } from '../../src/inbox/requests/answers.js';
import { decisionFrom } from '../../src/inbox/requests/outcome.js';
import { Requests } from '../../src/inbox/requests/requests.js';
import { detailText } from '../../src/store/audit/detail.js';
import { readEntries } from '../../src/store/audit/history.js';
import { isIntact } from '../../src/store/audit/past.js';
import { AuditRecorder } from '../../src/store/audit/recorder.js';
import { openStore } from '../../src/store/store.js';
import { tempFolder } from '../support/sandbox.js';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test.each([
  ['one huge text', () => 'x'.repeat(20e6)],
  ['many small values', () => many(200_000, Number)],
  ['many keys', () => Object.fromEntries(many(50_000, (n) => [`k${n}`, n]))],
  ['many long texts', () => many(2000, () => 'y'.repeat(8000))],
  ['a huge key', () => ({ ['k'.repeat(1e6)]: 1 })],
  ['a huge number', () => new ExactNumber('9'.repeat(1e6))],
  ['a wide tree', () => many(7, Number).reduce((tree) => Object.fromEntries(many(8, (n) => [n, tree])), 1)],
])('a row with %s is small, says that it was cut, and keeps the other arguments', (_, large) => {
  const text = detailText({ arguments: { large: large(), path: '/w/a'.repeat(50) }, by: 'rule 1' });
  expect(text.length).toBeLessThan(100_000);
  expect(JSON.parse(text)).toMatchObject({ arguments: { path: '/w/a'.repeat(50) }, by: 'rule 1' });
  expect(isIntact(JSON.parse(text).arguments)).toBe(false);
});

test('ordinary arguments are recorded whole', () => {
  const args = JSON.parse(
    `{"__proto__":[],"edits":${JSON.stringify(many(40, () => ({ a: 'z'.repeat(900) })))}}`,
  );
  expect(detailText({ arguments: args })).toBe(JSON.stringify({ arguments: args }));
});

test('a cut never parts a secret from the name that marks it', () => {
  for (let padding = 0; padding < 60; padding++) {
    const env = ['p'.repeat(padding), ...many(3000, () => ({ value: 'hunter2', name: 'password' }))];
    expect(detailText({ arguments: { env } })).not.toContain('hunter2');
  }
});

test.each([
  ["a person's reason is recorded as typed", 2, 'Use password=hunter2'],
  ["a service's reason is masked", 0, 'Use password=[masked]'],
])('%s', async (_, demand, recorded) => {
  const store = await openStore(`${tempFolder()}/store.db`);
  const requests = new Requests(store);
  onTestFinished(() => {
    requests.close();
    return store.close();
  });
  const tool = { server: 's', name: 't' };
  const original = { password: 'hunter2' };
  const request = await requests.join('me', { tool, original, card: {}, expireSeconds: 60 }, { time: 0 });
  const answer = { by: 'someone', demand, reason: 'Use password=hunter2' };
  await store.write((db) => settle(db, request, false, answer, { person: demand > 0 }));
  const decision = decisionFrom(await requests.claim(request.id));
  await new AuditRecorder(store, console).decided(
    { id: 'c', tool, arguments: original, site: { local: true } },
    decision,
  );
  const row = { reason: expect.stringContaining(recorded), arguments: { password: '[masked]' } };
  expect(await readEntries(store, {}, 'asc', 9)).toMatchObject([row, row]);
});
