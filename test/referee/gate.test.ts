import path from 'node:path';
import { type TestContext, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { launch, outcomeOf, stop } from '../support/processes.mjs';
import { ROOT } from '../support/sandbox.js';
import { FLAWS } from './gate/flaws.js';

/** The referee takes over its process's home folder and stderr, so it gets a process of its own. */
async function referee({ onTestFinished }: TestContext, flags: string, ...more: string[]) {
  const script = path.join(import.meta.dirname, 'gate/run.ts');
  const child = launch(process.execPath, ['--import', 'tsx', script, ...flags.split(' '), ...more], {
    cwd: ROOT,
  });
  onTestFinished(() => stop(child));
  const { stdout, stderr } = await outcomeOf(child);
  const summary = stdout.lastIndexOf('{"steps"');
  if (summary < 0) throw new Error(stderr);
  return { disagreement: stdout.slice(0, summary), ...JSON.parse(stdout.slice(summary)) };
}

const KINDS =
  'call resume held hook allow deny edit withdraw grant revoke always forget save restart change accept';

for (const store of ['sqlite', 'postgres']) {
  test(`on ${store}, the runs, the cards and History agree with the model after every step`, {
    timeout: 600_000,
    skip: store === 'postgres' && lacks('PostgreSQL'),
  }, async (context) => {
    const flags = `--store ${store} --steps 800 --seed ${store} --hooks 0.25 --saves 0.4`;
    const { disagreement, played } = await referee(context, flags);
    context.expect(disagreement).toBe('');
    context.expect(Object.keys(played)).toEqual(context.expect.arrayContaining(KINDS.split(' ')));
  });
}

test.for(Object.keys(FLAWS))('the referee disagrees with a model in which %s', async (flaw, context) => {
  const { disagreement } = await referee(context, '--steps 1500 --seed short --patience 2 --flaw', flaw);
  context.expect(disagreement).toMatch(/They disagree on/);
});
