import { expect, onTestFinished, test, vi } from 'vitest';
import { answerRequest, withdrawApproval } from '../../src/inbox/requests/answers.js';
import { listGrants, revokeGrant } from '../../src/inbox/requests/grants/grants.js';
import { findCalls } from '../../src/store/audit/calls/search.js';
import { outcomesOf } from '../../src/store/audit/outcomes.js';
import { LEASE_MS } from '../../src/store/leases.js';
import { openStore } from '../../src/store/store.js';
import { accept, approvalOf, connect } from '../support/client.js';
import { Sandbox, until } from '../support/sandbox.js';
import { onBothStores } from '../support/stores.js';

const DANA = { by: 'dana', demand: 2 };

onBothStores((newLocation) => {
  /** The calls run in a proxy, and are read from this process. */
  async function start(config = {}, options = {}) {
    const location = await newLocation();
    const box = new Sandbox({ store: location, holdSeconds: 0, ...config });
    const client = await connect(box, options);
    const store = await openStore(location);
    onTestFinished(() => store.close());
    const rows = async (filter = {}) => (await findCalls(store, filter)).rows;
    return {
      ...{ box, client, store, rows },
      ask: async (name, args) => approvalOf(await client.call(name, args)).requestId,
      answer: (id, answer) => answerRequest(store, id, answer, DANA),
      outcome: async (id) => (await outcomesOf(store, [id])).get(id),
    };
  }

  test('a request is one row through its retries, a withdrawal, an edit and its run', async () => {
    const { client, store, rows, ask, answer, outcome } = await start();
    const id = await ask('work', { ms: 1 });
    await ask('work', { ms: 1 });
    expect(await outcome(id)).toEqual({ state: 'waiting' });
    await answer(id, { allow: true });
    expect(await outcome(id)).toEqual({ state: 'approved', by: 'dana' });
    await withdrawApproval(store, id, DANA);
    expect(await outcome(id)).toEqual({ state: 'waiting' });
    await answer(id, { allow: true, arguments: { steps: 1 } });
    const run = client.begin('tools/call', { name: 'resume_approval', arguments: { requestId: id } });
    await expect.poll(() => rows()).toMatchObject([{ state: 'running', askedBy: expect.any(String) }]);
    await run.cancel();
    const fields = { fields: [{ name: 'steps', text: '1' }], sentFields: [{ name: 'ms', text: '1' }] };
    await expect.poll(() => rows()).toMatchObject([{ id, state: 'cancelled', by: 'dana', ...fields }]);
  });

  test('a held call is a row before the record has it, and the same row afterwards', async () => {
    const { client, rows, answer } = await start({ holdSeconds: 60 });
    const call = client.call('echo', { password: 'hunter2' });
    const [held] = await until(() => rows().then((found) => found.length > 0 && found));
    expect(held).toMatchObject({ state: 'waiting', fields: [{ text: '[masked]' }] });
    await answer(held.id, { allow: false, reason: 'Not now' });
    await call;
    expect(await rows()).toMatchObject([{ id: held.id, state: 'denied', by: 'dana', reason: 'Not now' }]);
  });

  test('an approval that a later rule overrides ends as denied by that rule, with its reason', async () => {
    const rules = [{ deny: 'write', when: { path: { equals: 'b' } }, reason: 'Not b.' }];
    const { client, ask, answer, outcome } = await start({ rules });
    const id = await ask('write', { path: 'a' });
    await answer(id, { allow: true, arguments: { path: 'b' } });
    await client.call('write', { path: 'a' });
    expect(await outcome(id)).toEqual({ state: 'refused', by: 'rule 1 (deny write)', reason: 'Not b.' });
  });

  test('a run that its server pauses for input is one row', async () => {
    const { client, rows } = await start({ default: 'allow' }, { era: 'modern', answer: () => accept('x') });
    await client.call('ask');
    await expect.poll(() => rows()).toMatchObject([{ state: 'ran', by: expect.stringContaining('default') }]);
  });

  test("a grant's rows name its author and are found by its id, also once it is revoked", async () => {
    const { client, store, rows, ask, answer } = await start();
    const [id] = [await ask('echo', { n: 1 }), await ask('echo', { n: 2 })];
    await answer(id, { allow: true, remember: { scope: 'tool' } });
    await client.call('echo', { n: 3 });
    await ask('search', {});
    const [grant] = await listGrants(store);
    const traced = (madeHere) => ({ grant: { id: grant.id, grantedBy: 'dana', madeHere } });
    for (const search of [grant.id, 'DANA'])
      expect(await rows({ search })).toMatchObject([traced(false), traced(false), traced(true)]);
    await revokeGrant(store, grant.id, 'dana');
    expect(await rows({ search: 'n: 2', states: ['waiting'] })).toContainEqual(
      expect.objectContaining({ tool: 'echo', grant: undefined }),
    );
    expect(await rows({ search: grant.id })).toMatchObject([traced(false), traced(true)]);
  });

  test('a long call is running while its proxy lives, and of unknown outcome once that was killed', async () => {
    const { client, store, rows } = await start({ default: 'allow' });
    client.call('work');
    const leased = await until(() =>
      store.read((db) => db.selectFrom('leases').selectAll().executeTakeFirst()),
    );
    client.child.kill('SIGKILL');
    await client.child.exited;
    onTestFinished(() => void vi.useRealTimers());
    vi.setSystemTime(leased.expires_at - 1);
    expect(await rows()).toMatchObject([{ state: 'running' }]);
    vi.setSystemTime(leased.expires_at + LEASE_MS);
    expect(await rows({ search: 'unknown' })).toMatchObject([{ state: 'unknown' }]);
    expect(await rows({ states: ['running'] })).toEqual([]);
  });
});
