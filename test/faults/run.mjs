// The fault campaign: npm run campaign -- [--calls N] [--seed S] [--store sqlite|postgres]
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { runCampaign, STORES } from './campaign.mjs';
import { OPENING } from './plan.mjs';
import { printSummary } from './summary.mjs';

const { values } = parseArgs({
  options: {
    calls: { type: 'string' },
    seed: { type: 'string' },
    store: { type: 'string', default: 'sqlite' },
  },
});
const calls = Number(values.calls ?? OPENING);
const { store } = values;
const seed = Number(values.seed ?? randomInt(1_000_000));
if (!Number.isInteger(calls) || calls < OPENING || !Number.isInteger(seed) || !Object.hasOwn(STORES, store)) {
  console.error(
    `--calls takes a whole number from ${OPENING} up, --seed a whole number, and --store sqlite or postgres.`,
  );
  process.exit(2);
}
// Exiting, unlike dying of the signal, ends the proxies.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

console.log(`Fault campaign: --calls ${calls} --seed ${seed} --store ${store}`);
const result = await runCampaign({ calls, seed, store });
printSummary(result);
process.exit(result.violations.length > 0 ? 1 : 0);
