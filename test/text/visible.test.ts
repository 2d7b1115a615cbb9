import { expect, test } from 'vitest';
import { shorten } from '../../src/base/text/visible.js';

test('a text is never cut in the middle of a character', () => {
  expect([3, 4, 5].map((length) => shorten('ab🎉🎉', length))).toEqual(['ab…', 'ab…', 'ab🎉…']);
});
