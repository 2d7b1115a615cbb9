import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { accept, approvalOf, connect, statusOf, textOf } from '../support/client.js';
import { inboxApi, sandboxWithInbox } from '../support/inbox.js';
import { Sandbox } from '../support/sandbox.js';

const WINDOW_MS = 1500;
const LIMITED = { rules: [{ allow: 'write', limit: { calls: 1, seconds: WINDOW_MS / 1000 } }] };

/** A call that went past the limit, and waits in the inbox until the limit has room again. */
async function pastTheLimit() {
  const box = await sandboxWithInbox({ ...LIMITED, holdSeconds: 0 });
  const client = await connect(box);
  await client.toolNames();
  const results = await Promise.all([
    client.call('write', { path: 'first' }),
    client.call('write', { path: 'a' }),
  ]);
  const { requestId } = approvalOf(results[1]);
  await setTimeout(WINDOW_MS);
  return {
    box,
    client,
    requestId,
    answer: (fields) => inboxApi(box, `requests/${requestId}/answer`, { revision: 1, ...fields }),
  };
}

test('a no in the dialog stands, though the limit has room by the time of the retry', async () => {
  const box = new Sandbox(LIMITED);
  const client = await connect(box, { era: 'modern', answer: () => setTimeout(WINDOW_MS, accept('deny')) });
  await client.toolNames();
  expect((await Promise.all([1, 2].map((n) => client.call('write', { n })))).map(statusOf)).toEqual([
    'ran',
    'denied',
  ]);
});

test('a no in the inbox stands too', async () => {
  const { client, answer } = await pastTheLimit();
  await answer({ allow: false });
  expect(statusOf(await client.call('write', { path: 'a' }))).toBe('denied');
});

test('an edit stands too, and its approval is used up by the call that it lets through', async () => {
  const { box, client, answer, requestId } = await pastTheLimit();
  await answer({ allow: true, argumentsText: '{"path":"edited"}' });
  await client.call('write', { path: 'a' });
  expect(statusOf(await client.call('resume_approval', { requestId }))).toBe('denied');
  expect(box.runs.map((run) => run.arguments.path)).toEqual(['first', 'edited']);
});

test('with no answer the call runs once the limit has room, and its request closes', async () => {
  const { box, client } = await pastTheLimit();
  expect(statusOf(await client.call('write', { path: 'a' }))).toBe('ran');
  expect(await box.json('pending')).toEqual([]);
});

test('held calls that a reload allows are counted against its limit', async () => {
  const box = new Sandbox();
  const client = await connect(box);
  for (const n of [1, 2, 3]) client.call('write', { n });
  await box.pending(3);
  box.configure({ rules: [{ allow: 'write', limit: { calls: 1, seconds: 600 } }] });
  await expect
    .poll(async () => (await box.json('pending')).map(({ reason }) => reason.includes('the limit')))
    .toEqual([true, true]);
  expect(box.runs).toHaveLength(1);
});

test('what a grant approved is asked again if a reload adds a rule, and a deny that is gone is not repeated', async () => {
  const box = await sandboxWithInbox({ holdSeconds: 0 });
  const client = await connect(box);
  const { requestId } = approvalOf(await client.call('write', { n: 1 }));
  await client.call('write', { n: 2 });
  await client.call('shell');
  await inboxApi(box, `requests/${requestId}/answer`, {
    allow: true,
    revision: 1,
    remember: { scope: 'tool' },
  });
  box.configure({ rules: [{ ask: 'write', remember: false }, { deny: 'shell' }] });
  await box.pending(0);
  expect(statusOf(await client.call('write', { n: 2 }))).toBe('pending');
  box.configure({ rules: [] });
  await expect.poll(() => client.child.log.split('Reloaded').length).toBe(3);
  expect(textOf(await client.call('shell'))).toContain('waiting for approval');
});

test('an edit with keys that the diff does not use is shown whole', async () => {
  const box = new Sandbox();
  const client = await connect(box, { answer: () => accept('deny') });
  await client.call('write', {
    path: box.write('a.txt', 'a b'),
    edits: [{ oldText: 'a', newText: 'A', old_string: 'b', new_string: 'HIDDEN' }],
  });
  expect(client.questions[0].params.message).toContain('HIDDEN');
});
