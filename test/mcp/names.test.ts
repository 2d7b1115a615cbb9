import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exposeNames } from '../../src/mcp/session/names.js';

const namesOf = (items, servers, taken = []) => [...exposeNames(items, servers, taken).keys()];

test('one upstream keeps its names, unless prefix says otherwise or the proxy has the name', () => {
  const items = [{ server: 'a', name: 'x.y' }];
  expect(namesOf(items, [{ name: 'a' }])).toEqual(['x.y']);
  expect(namesOf(items, [{ name: 'a', prefix: true }])).toEqual(['a__x_y']);
  expect(namesOf(items, [{ name: 'a', prefix: false }, { name: 'b' }])).toEqual(['x.y']);
  expect(namesOf(items, [{ name: 'a' }], ['x.y'])).toEqual([expect.stringMatching(/^x_y_[\da-f]{8}$/)]);
});

test('prefixed names are safe, short, distinct, and the same whichever servers have started', () => {
  const word = fc
    .array(fc.constantFrom('a', 'b', '_', '__', '.', 'é', 'x'.repeat(20)), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.join(''));
  const property = fc.property(
    fc.dictionary(word, fc.uniqueArray(word), { minKeys: 2, maxKeys: 4 }),
    (lists) => {
      const servers = Object.keys(lists).map((name) => ({ name }));
      const itemsOf = ({ name: server }) => lists[server].map((name) => ({ server, name }));
      const together = namesOf(servers.flatMap(itemsOf), servers);
      expect(together).toHaveLength(servers.flatMap(itemsOf).length);
      expect(together).toEqual(servers.flatMap((server) => namesOf(itemsOf(server), servers)));
      for (const name of together) expect(name).toMatch(/^[A-Za-z0-9_-]{1,48}$/);
    },
  );
  fc.assert(property, { seed: 7391, numRuns: 3000 });
});
