import { expect, onTestFinished, test } from 'vitest';
import { acceptChanges, checkPins, countPins, listChanges } from '../../src/approval/stages/pins/pins.js';
import { ExactNumber } from '../../src/base/json/values.js';
import { answerRequest } from '../../src/inbox/requests/answers.js';
import { findGrant, listGrants, revokeGrant } from '../../src/inbox/requests/grants/grants.js';
import { Requests } from '../../src/inbox/requests/requests.js';
import { Watcher } from '../../src/inbox/requests/watcher.js';
import { appendEntry, appendRows, toRow } from '../../src/store/audit/chain.js';
import { readEntries } from '../../src/store/audit/history.js';
import { pruneChain, verifyChain } from '../../src/store/audit/verify.js';
import { issueHandle, redeemHandle } from '../../src/store/handles.js';
import { openStore } from '../../src/store/store.js';
import { storedTallies } from '../../src/store/tallies.js';
import { onBothStores } from '../support/stores.js';

const ODD = { text: 'nul\0 lone\ud800 100%_ é', id: new ExactNumber('9007199254740993') };
const ask = { demand: 1, ruleIds: ['r'], panels: [], needsPerson: false, rememberable: true };
const payloadOf = (original) => ({
  tool: { server: 's', name: 't\0', inputSchema: {} },
  serverId: 's',
  site: { local: true },
  original,
  reason: '',
  card: { fields: [] },
  ask,
  expireSeconds: 600,
});
const PERSON = { by: 'a person', demand: 2 };

const JUDGED = { time: 0, isLimited: false };

function contract(newLocation) {
  /** Two connections to one new store, opened together as two processes would. */
  async function openTwo() {
    const location = await newLocation();
    const stores = await Promise.all([openStore(location), openStore(location)]);
    onTestFinished(() => Promise.all(stores.map((store) => store.close())));
    await Promise.all(stores.map((store) => store.ready()));
    return stores;
  }

  test('concurrent writers make one chain, which can be searched and pruned', async () => {
    const stores = await openTwo();
    const entry = (n) => ({
      kind: 'decision',
      id: `${n}`,
      caller: ODD.text,
      server: 's',
      tool: `t${n}`,
      status: 'approved',
      detail: { arguments: n === 7 ? ODD : {} },
    });
    await Promise.all(
      Array.from({ length: 20 }, (_, n) => stores[n % 2].write((db) => appendEntry(db, entry(n)))),
    );
    expect(await verifyChain(stores[0])).toMatchObject({ ok: true, rows: 20 });
    expect(await readEntries(stores[1], { tool: 's/T7*', withinLast: 20 }, 'asc', 9)).toMatchObject([
      { arguments: ODD },
    ]);
    expect(await readEntries(stores[1], { tool: 't%0' }, 'asc', 9)).toEqual([]);
    expect(await pruneChain(stores[0], Date.now() + 1)).toBe(20);
    expect(await verifyChain(stores[1])).toMatchObject({ ok: true, rows: 1 });
  });

  test('a search of a long record finds each row once, in either order', async () => {
    const [store] = await openTwo();
    const marked = [1, 10_001, 10_002, 15_000, 20_002, 25_001];
    const rows = Array.from({ length: 25_001 }, (_, index) => {
      const tool = marked.includes(index + 1) ? 'rare' : 'common';
      return toRow({ kind: 'decision', id: '', server: 's', tool, status: 'approved', detail: {} });
    });
    await store.write((db) => appendRows(db, rows));
    const found = async (order, limit, more = {}) =>
      (await readEntries(store, { tool: 'rare', ...more }, order, limit)).map(({ seq }) => seq);
    expect(await found('asc', 10)).toEqual(marked);
    expect(await found('desc', 10)).toEqual(marked.toReversed());
    expect(await found('asc', 2, { afterSeq: 10_001 })).toEqual([10_002, 15_000]);
    expect(await found('asc', 10, { withinLast: 5000 })).toEqual([20_002, 25_001]);
  });

  test('identical calls share a request, a change wakes the other side, and one claim gets the approval', async () => {
    const stores = await openTwo();
    const sides = stores.map((store) => new Requests(store));
    onTestFinished(() => sides.forEach((side) => void side.close()));
    const joined = await Promise.all(sides.map((side) => side.join('me', payloadOf(ODD), JUDGED)));
    expect(joined[1].id).toBe(joined[0].id);
    const { id } = joined[0];
    const woken = new Watcher(sides[1]).whileOpen(id, new AbortController().signal);
    let signals = 0;
    stores[1].onChange(() => signals++);
    await answerRequest(stores[0], id, { allow: true }, PERSON);
    await woken;
    await expect.poll(() => signals).toBeGreaterThan(0);
    const claims = await Promise.all(sides.map((side) => side.claim(id)));
    expect(claims.filter(({ status }) => status === 'approved')).toMatchObject([
      { payload: { original: ODD } },
    ]);
    expect((await sides[0].find(id)).payload).toBeUndefined();
  });

  test('a grant answers open requests, and revoking it takes back those that have not run', async () => {
    const [store] = await openTwo();
    const requests = new Requests(store);
    onTestFinished(() => requests.close());
    const [request, other] = [
      await requests.join('me', payloadOf({ n: 1 }), JUDGED),
      await requests.join('me', payloadOf({ n: 2 }), JUDGED),
    ];
    await answerRequest(store, request.id, { allow: true, remember: { scope: 'tool' } }, PERSON);
    expect((await requests.find(other.id)).status).toBe('approved');
    expect(await findGrant(store, request.target, { ask: { ...ask, demand: 2 }, args: {} })).toBeUndefined();
    await revokeGrant(store, (await findGrant(store, request.target, { ask, args: {} })).id, 'me');
    expect([(await requests.find(other.id)).status, await listGrants(store)]).toEqual(['open', []]);
  });

  test('finished requests and handles are purged on time, though no live request expires', async () => {
    const [store] = await openTwo();
    const requests = new Requests(store);
    onTestFinished(() => requests.close());
    const request = await requests.join('me', payloadOf({}), JUDGED);
    await requests.overtake(request.id);
    const expires_at = Date.now() - 24 * 3600_000 + 300;
    await store.write((db) => db.updateTable('requests').set({ expires_at }).execute());
    await issueHandle(store, 'bound', ODD, 0.6);
    await requests.sweep();
    const left = (table) => store.read((db) => db.selectFrom(table).select('id').execute());
    await expect.poll(async () => [...(await left('requests')), ...(await left('handles'))]).toEqual([]);
  });

  test('limits, handles and pins are shared', async () => {
    const stores = await openTwo();
    const names = { counter: 'r', scope: 'r', caller: 'me', home: '', server: 's', tool: 't', call_id: '1' };
    const tally = { ...names, counts: 1, sum: '', amount: '0', time: 1, expires_at: Date.now() + 60_000 };
    const span = { caller: 'me', counters: ['r'], since: 0 };
    const taken = await Promise.all(
      [0, 1, 0, 1].map((side) =>
        storedTallies(stores[side]).addIf(span, (there) => there.length < 3, [tally]),
      ),
    );
    expect(taken.filter(Boolean)).toHaveLength(3);
    const handle = await issueHandle(stores[0], 'bound', ODD, 60);
    expect(await redeemHandle(stores[1], handle, 'other')).toBeUndefined();
    expect(
      (await Promise.all(stores.map((store) => redeemHandle(store, handle, 'bound')))).filter(Boolean),
    ).toEqual([ODD]);
    await Promise.all(stores.map((store) => checkPins(store, 's', [{ name: 't' }])));
    const { digest } = (await checkPins(stores[1], 's', [{ name: 't', description: ODD.text }])).get('t');
    expect(await acceptChanges(stores[0], 's', [digest], 'me')).toBe(1);
    expect([await listChanges(stores[1]), await countPins(stores[1])]).toEqual([
      [],
      [{ server: 's', tools: 1 }],
    ]);
  });
}

onBothStores(contract);
