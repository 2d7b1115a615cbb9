import fc from 'fast-check';
import { expect, test } from 'vitest';
import { glob } from '../../src/effects/places/glob.js';
import { requiredTextOf } from '../../src/effects/places/glob-spelling.js';
import { SECRET_FILES } from '../../src/effects/secrets/names.js';
import { SELF_STARTING_FILES } from '../../src/policy/presets/files.js';

const of = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((some) => some.join(''));
const tail = fc.oneof(
  fc.constantFrom(...[...SECRET_FILES.glob, ...SELF_STARTING_FILES.glob].map((one) => one.slice(3))),
  of(['key', 'Ks', 'a.b.c/', '.', '..', '*', '**', '?', '/', '~', '-', 'e'], 6),
);
/** Each keeps a name the same to some file system, or makes it a near miss. */
const RESPELLINGS = [
  (name) => name,
  (name) => name.toUpperCase(),
  (name) => name.replace(/k/gi, '\u212a'),
  (name) => name.replace(/s/gi, '\u017f'),
  (name) => name.replace('e', 'e\u0301'),
  (name) => name.replace('/', '\\'),
  (name) => name.replace('.', ''),
  (name) => name.replace(/\.(?=[^.]*$)/, 'x'),
  (name) => `${name}/`,
  (name) => `${name}/../x`,
];

test('passing over the globs whose text a path lacks changes no outcome', () => {
  let matches = 0;
  const cases = fc.tuple(
    tail,
    fc.constantFrom('', 'a', 'a/b', '\n', 'é'),
    fc.constantFrom(...RESPELLINGS),
    fc.constantFrom('/work/', 'C:/work/'),
    fc.boolean(),
    fc.boolean(),
  );
  const property = fc.property(cases, ([ending, filler, respell, root, local, certain]) => {
    // It means the same, and is too long for the shortcut.
    const long = '**/'.repeat(70) + ending;
    expect(requiredTextOf(long)).toBe('');
    const file = root + respell(ending.replace(/\*+/g, filler).replaceAll('?', 'x'));
    const [quick, full] = [`**/${ending}`, long].map((pattern) =>
      glob([pattern], '/').test(file, { site: { local }, certain, memo: new Map() }),
    );
    expect(quick).toEqual(full);
    if (full === true) matches++;
  });
  fc.assert(property, { seed: 7391, numRuns: 4000 });
  expect(matches).toBeGreaterThan(500);
});
