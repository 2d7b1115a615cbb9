import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { ROOT, runToEnd } from '../support/sandbox.js';
import { FLAWS } from './gate/flaws.js';

/** The referee takes over its process's home folder and stderr, so it gets a process of its own. */
async function referee(...flags: string[]) {
  const script = path.join(import.meta.dirname, 'gate/run.ts');
  const { stdout, stderr } = await runToEnd(process.execPath, ['--import', 'tsx', script, ...flags], {
    cwd: ROOT,
  });
  const summary = stdout.lastIndexOf('{"steps"');
  if (summary < 0) throw new Error(stderr);
  return { disagreement: stdout.slice(0, summary), ...JSON.parse(stdout.slice(summary)) };
}

const KINDS =
  'call resume held hook allow deny edit withdraw grant revoke always forget save restart change accept';

for (const store of ['sqlite', 'postgres']) {
  describe.skipIf(store === 'postgres' && lacks('PostgreSQL'))(`on ${store}`, () => {
    test('the runs, the cards and History agree with the model after every step', async () => {
      const flags = ['--steps', '1500', '--seed', 'short', '--hooks', '0.15', '--saves', '0.3'];
      const { disagreement, played } = await referee('--store', store, ...flags);
      expect(disagreement).toBe('');
      expect(Object.keys(played)).toEqual(expect.arrayContaining(KINDS.split(' ')));
    }, 300_000);
  });
}

test.each(Object.keys(FLAWS))('the referee disagrees with a model in which %s', async (flaw) => {
  const { disagreement } = await referee(
    '--flaw',
    flaw,
    '--steps',
    '1500',
    '--seed',
    'short',
    '--patience',
    '2',
  );
  expect(disagreement).toMatch(/They disagree on/);
});
