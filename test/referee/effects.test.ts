import { describe, expect, test } from 'vitest';
import { lacks, PROGRAMS } from '../support/needs.js';
import { findProgram } from '../support/programs.js';
import { REAL_PROGRAMS } from './effects-lines.js';
import { refereeEffects } from './effects-referee.js';

const NEEDED = ['bash', 'strace', ...REAL_PROGRAMS];
for (const name of NEEDED) PROGRAMS[name] = findProgram([name]);

describe.skipIf(NEEDED.filter(lacks).length > 0)('with the real programs, under strace', () => {
  test('an allowed line touches no file that its effects did not name', async () => {
    const report = await refereeEffects(250, 'short');
    expect(report.faults).toEqual([]);
    expect(report.touching).toBeGreaterThan(100);
  });

  test.each([
    ['forget recursion', (effect) => ({ ...effect, reach: undefined })],
    ['take writing for reading', (effect) => ({ ...effect, kind: 'read' })],
  ])('the referee catches descriptions that %s', async (_, distort) => {
    const { faults } = await refereeEffects(50, 'short', (effects) => effects.map(distort));
    expect(faults).not.toEqual([]);
  });
});
