// The long run: tsx test/referee/sql-run.ts --count 50000 --seed 1 [--code ANOTHER_CHECKOUT]
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { postgres, sqlite } from './sql-databases.js';
import { referee } from './sql-referee.js';

const { values } = parseArgs({
  options: {
    count: { type: 'string', default: '50000' },
    seed: { type: 'string', default: '1' },
    code: { type: 'string', default: path.resolve(import.meta.dirname, '../..') },
  },
});
const count = Number(values.count);
if (!Number.isInteger(count) || count < 1) throw new Error('--count must be a whole number above 0.');

const { allows } = await import(pathToFileURL(path.resolve(values.code, 'test/support/judge.ts')).href);
const { faults, ...figures } = await referee({
  allows,
  openers: [sqlite, postgres],
  seed: values.seed,
  count,
});
for (const fault of faults) console.log(JSON.stringify(fault));
console.log({ queries: count, ...figures, faults: faults.length });
process.exitCode = faults.length > 0 ? 1 : 0;
