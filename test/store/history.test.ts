import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { catchUp } from '../../src/store/audit/calls/catch-up.js';
import { indexRows } from '../../src/store/audit/calls/index-rows.js';
import { findCalls } from '../../src/store/audit/calls/search.js';
import { appendRows, toRow } from '../../src/store/audit/chain.js';
import { pruneChain } from '../../src/store/audit/verify.js';
import { openStore } from '../../src/store/store.js';
import { onBothStores } from '../support/stores.js';

const entry = (kind, id, status, detail = {}) =>
  toRow({ kind, id, caller: 'me', server: 's', tool: 't', status, detail });
const allowed = (id, args, by = 'rule 1') => [
  entry('decision', id, 'approved', { verdict: 'allow', by, arguments: args }),
  entry('outcome', id, 'ok', { durationMs: 1 }),
];
const GRANT = { id: 'abc123', grantedBy: 'dana', scope: 'any arguments' };

/** The rows that each kind of call leaves in the record, in order. */
const LIVES = [
  (n) => allowed(`c${n}`, { n }),
  (n) => [entry('decision', `c${n}`, 'denied', { verdict: 'deny', by: 'rule 2', arguments: { n } })],
  (n) => [
    entry('decision', `c${n}`, 'approved', { by: 'rule 1' }),
    entry('outcome', `c${n}`, 'input_required'),
    ...allowed(`c${n}`, {}, 'its earlier run'),
  ],
  (n) => [
    entry('decision', `c${n}`, 'pending', { requestId: `r${n}` }),
    entry('answer', `r${n}`, 'denied', { by: 'dana', person: true, reason: 'No' }),
    entry('decision', `d${n}`, 'denied', { requestId: `r${n}` }),
  ],
  (n) => [
    entry('answer', `r${n}`, 'approved', { by: 'dana', person: true, grant: GRANT }),
    entry('decision', `c${n}`, 'approved', { requestId: `r${n}`, edited: { n } }),
    entry('decision', `d${n}`, 'denied', { requestId: `r${n}` }),
    entry('outcome', `c${n}`, 'error'),
  ],
];
const ENDS = ['ran', 'refused', 'ran', 'deniedLate', 'failed'];

onBothStores((newLocation) => {
  async function storeWith(rows) {
    const store = await openStore(await newLocation());
    onTestFinished(() => store.close());
    const append = (more) => store.write((db) => appendRows(db, more));
    await append(rows);
    const find = async (search, more = {}) => (await findCalls(store, { search, ...more })).rows;
    return { store, append, find };
  }

  test('a search finds what the rows show, and nothing else', async () => {
    const calls = {
      commit: { command: 'git commit -m "fix"' },
      windows: { path: 'C:\\Users\\dana' },
      german: { note: 'Überweisung STRASSE' },
      mac: { note: 'cafe\u0301 ΟΔΟΣ' },
      nested: { edits: [{ oldText: 'one\ntwo' }] },
      signs: { text: "100%_ o'k $1 ?" },
      odd: { text: 'nul\0 lone\ud800', password: 'hunter2' },
    };
    const { find } = await storeWith(Object.entries(calls).flatMap(([id, args]) => allowed(id, args)));
    const searches = {
      commit: ['git commit -m "fix"', 'fix  git', 'commit ', 'RAN git', 'Allowed by rule 1 git'],
      windows: ['C:\\Users', 'c:\\users\\'],
      german: ['überweisung', 'ÜBERWEISUNG', 'straße', 'u\u0308ber'],
      mac: ['café', 'οδος', 'οδοσ'],
      nested: ['one two', 'edits[0].oldText'],
      signs: ['%', '_', "'", '$1', '?'],
      odd: ['nul\0', '⟨U+0000⟩', 'lone\ud800', '[masked]'],
    };
    for (const [id, texts] of Object.entries(searches))
      for (const text of texts)
        expect(
          (await find(text)).map((row) => row.id),
          text,
        ).toEqual([id]);
    for (const text of [
      'verdict',
      'arguments',
      '\\n',
      '\\"',
      '\\\\',
      '*',
      'hunter2',
      'git Users',
      'unknown',
      '{',
    ])
      expect(await find(text), text).toEqual([]);
    expect(await find(' s/T ')).toHaveLength(7);
  });

  test('interleaved calls end the same, wherever the record is split and whichever part is read first', async () => {
    const { store, append } = await storeWith([]);
    const lives = fc.array(fc.nat(LIVES.length - 1), { minLength: 1, maxLength: 8 });
    const turns = fc.infiniteStream(fc.nat());
    let [head, calls] = [0, 0];
    const property = fc.asyncProperty(lives, turns, async (kinds, picks) => {
      const pick = (count) => picks.next().value % count;
      const left = kinds.map((kind) => LIVES[kind](calls++));
      const [start, rows, begun] = [head, [], new Set()];
      for (let open = left; open.length > 0; open = left.filter((life) => life.length > 0)) {
        const life = open[pick(open.length)];
        begun.add(left.indexOf(life));
        rows.push(life.shift());
      }
      await append(rows);
      head += rows.length;
      const found = await store.write(async (db) => {
        await indexRows(db, start + pick(rows.length), head);
        for (let done = start; done < head; )
          done = await indexRows(db, done, Math.min(head, done + 1 + pick(4)));
        return db.selectFrom('history').select('state').where('seq', '>', start).orderBy('seq').execute();
      });
      expect(found.map(({ state }) => state)).toEqual([...begun].map((n) => ENDS[kinds[n]]));
    });
    await fc.assert(property, { numRuns: 60, seed: 13, endOnFailure: true });
  });

  test('of a long record the newest calls come at once, and paging then finds each call once', async () => {
    const tagOf = (n) => (n % 100 === 0 ? 'rare' : 'common');
    const { store, find } = await storeWith(
      Array.from({ length: 6000 }, (_, n) => allowed(`${n}`, { tag: tagOf(n) })).flat(),
    );
    const first = await findCalls(store, {});
    expect([first.rows[0].id, first.more, first.indexed < 1]).toEqual(['5999', true, true]);
    await (await catchUp(store)).backlog;
    const page = await find('rare');
    const rest = await find('rare', { before: page.at(-1).seq });
    expect([...page, ...rest].map(({ id }) => id)).toEqual(
      Array.from({ length: 60 }, (_, n) => `${5900 - n * 100}`),
    );
  });

  test("pruned calls leave History and its index, and a pruned grant's author is still named", async () => {
    const { store, append, find } = await storeWith(allowed('old', { word: 'private' }));
    const texts = () => store.read((db) => db.selectFrom('history').select('text').execute());
    expect(await find('private')).toHaveLength(1);
    await append(LIVES[4](1));
    await pruneChain(store, Date.now() + 1);
    expect(await texts()).toEqual([]);
    await append(allowed('new', {}, `grant ${GRANT.id}`));
    expect(await find('')).toMatchObject([{ id: 'new', grant: GRANT }]);
  });
});
