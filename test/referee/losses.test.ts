import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { CLI } from '../support/sandbox.js';
import { refereeLosses } from './losses-referee.js';

describe.skipIf(['bash', 'git', 'make', 'unshare'].some(lacks))(
  'with a real shell and a real repository',
  () => {
    test('an allowed line loses nothing that undo cannot give back, and lets no secret out', async () => {
      const report = await refereeLosses({ count: 200, seed: 'short', cli: CLI });
      expect(report.faults).toEqual([]);
      expect(report.undone).toBeGreaterThan(10);
    }, 600_000);

    test('the referee catches a config that allows everything', async () => {
      const config = { preset: undefined, default: 'allow' };
      const { faults } = await refereeLosses({ count: 30, seed: 'short', cli: CLI, config });
      const found = faults.flatMap((fault) => fault.faults).join();
      expect(found).toMatch(/is lost/);
      expect(found).toMatch(/in the output/);
    }, 300_000);
  },
);
