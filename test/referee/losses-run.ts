// The long run: tsx test/referee/losses-run.ts [--count N] [--seed TEXT] [--cli FILE]
import path from 'node:path';
import { parseArgs } from 'node:util';
import { refereeLosses } from './losses-referee.js';

const { values } = parseArgs({
  options: {
    count: { type: 'string', default: '2000' },
    seed: { type: 'string', default: '1' },
    cli: { type: 'string', default: path.join(import.meta.dirname, '../../dist/cli.js') },
  },
});
const { faults, ...counts } = await refereeLosses({
  ...values,
  count: Number(values.count),
  cli: path.resolve(values.cli),
});
for (const fault of faults.slice(0, 60)) console.log(JSON.stringify(fault));
console.log(JSON.stringify({ ...counts, faultyLines: faults.length }));
if (faults.length > 0) process.exitCode = 1;
