// The fault campaign: npm run campaign -- [--calls N] [--seed S]
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { runCampaign } from './campaign.mjs';
import { printSummary } from './summary.mjs';

/** Fewer calls than this leave no room for every kind of fault. */
const SHORT = 500;

const { values } = parseArgs({ options: { calls: { type: 'string' }, seed: { type: 'string' } } });
const calls = Number(values.calls ?? SHORT);
const seed = Number(values.seed ?? randomInt(1_000_000));
if (!Number.isInteger(calls) || calls < SHORT || !Number.isInteger(seed)) {
  console.error(`--calls takes a whole number from ${SHORT} up, and --seed a whole number.`);
  process.exit(2);
}
// Exiting, unlike dying of the signal, ends the proxies.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

console.log(`Fault campaign: --calls ${calls} --seed ${seed}`);
const result = await runCampaign({ calls, seed });
printSummary(result);
process.exit(result.violations.length > 0 ? 1 : 0);
