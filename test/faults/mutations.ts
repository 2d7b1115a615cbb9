import fc from 'fast-check';

/** Values that parsers, lookups by name and timers are known to trip over. */
const AWKWARD = [
  ...[null, true, 0, -1, 1.5, 2 ** 53, 1e308, [], {}, [[]], [null], { toString: 1 }, { length: 1 }],
  ...['', ' ', '\0', '\n', '\ud800', '*', '/', '~', '..', '(', '[', '\\', '${', 'x'.repeat(70_000)],
  ...['constructor', '__proto__', 'toString'],
];

type Path = string[];

function nodesOf(value: unknown, path: Path = []): { path: Path; value: unknown }[] {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [{ path, value }, ...children.flatMap(([key, child]) => nodesOf(child, [...path, key]))];
}

type Entry = [string, unknown];

/** Puts what `change` returns in the place of the entry at `path`. */
function edited(value: unknown, [step, ...rest]: Path, change: (entry: Entry) => Entry[]): unknown {
  const entries = Object.entries(value as object).flatMap(([key, child]): Entry[] => {
    if (key !== step) return [[key, child]];
    return rest.length === 0 ? change([key, child]) : [[key, edited(child, rest, change)]];
  });
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

/** JSON of a sample with a few entries replaced, renamed or dropped. Being valid JSON, it gets past the parser. */
export function reshaped(samples: object[]): fc.Arbitrary<string> {
  const nodes = samples.flatMap((sample) => nodesOf(sample));
  const keys = [...new Set(nodes.flatMap(({ path }) => path))];
  const value = fc.oneof(
    fc.constantFrom<unknown>(...AWKWARD),
    fc.constantFrom(...nodes.map((node) => node.value)),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const key = fc.constantFrom(...keys, '', 'constructor', '__proto__');
  const change = fc.record({
    at: fc.noBias(fc.nat()),
    how: fc.constantFrom('replace', 'replace', 'rename', 'add', 'drop'),
    key,
    value,
  });
  const changes = fc.array(change, { minLength: 1, maxLength: 3 });
  return fc.tuple(fc.noBias(fc.constantFrom(...samples)), changes).map(([sample, all]) => {
    const result = all.reduce((whole: unknown, { at, how, key, value }) => {
      const paths = nodesOf(whole).slice(1);
      const path = paths[at % paths.length]?.path ?? [];
      return edited(whole, path, (entry): Entry[] => {
        if (how === 'replace') return [[entry[0], value]];
        if (how === 'rename') return [[key, entry[1]]];
        return how === 'add' ? [entry, [key, value]] : [];
      });
    }, sample);
    return JSON.stringify(result);
  });
}

/** The bytes of a sample with a stretch cut out, and others put in. */
export function damaged(samples: object[]): fc.Arbitrary<Buffer> {
  const texts = samples.map((sample) => Buffer.from(JSON.stringify(sample)));
  const pieces = [
    '"',
    '\\',
    '\\u',
    '/*',
    '//',
    '1e999',
    '-',
    '9'.repeat(400),
    '['.repeat(20_000),
    '\r',
    '\uFEFF',
  ];
  const insert = fc.oneof(
    fc.uint8Array({ maxLength: 8 }),
    fc.constantFrom(...pieces.map((piece) => Buffer.from(piece))),
  );
  return fc
    .tuple(fc.constantFrom(...texts), fc.noBias(fc.nat()), fc.nat(8), insert)
    .map(([text, position, cut, bytes]) => {
      const at = position % text.length;
      return Buffer.concat([text.subarray(0, at), bytes, text.subarray(at + cut)]);
    });
}

export function mutated(samples: object[]): fc.Arbitrary<Buffer> {
  return fc.oneof(
    { weight: 6, arbitrary: reshaped(samples).map((text) => Buffer.from(text)) },
    { weight: 2, arbitrary: damaged(samples) },
    { weight: 1, arbitrary: fc.uint8Array().map((bytes) => Buffer.from(bytes)) },
  );
}
