// The long run: tsx test/referee/effects-run.ts [--count N] [--seed TEXT]
import { parseArgs } from 'node:util';
import { refereeEffects } from './effects-referee.js';

const { values } = parseArgs({
  options: { count: { type: 'string', default: '10000' }, seed: { type: 'string', default: '1' } },
});

const { faults, ...counts } = await refereeEffects(Number(values.count), values.seed);
for (const fault of faults.slice(0, 60)) console.log(JSON.stringify(fault));
console.log(JSON.stringify({ ...counts, faultyLines: faults.length }));
if (faults.length > 0) process.exitCode = 1;
