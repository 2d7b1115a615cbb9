// The long run: tsx test/referee/shell-run.ts [--count N] [--seed TEXT] [--code CHECKOUT] [SETTING…]
import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { refereeShell, SETTINGS } from './shell-referee.js';

const { values, positionals } = parseArgs({
  options: {
    count: { type: 'string', default: '70000' },
    seed: { type: 'string', default: '1' },
    code: { type: 'string', default: '.' },
  },
  allowPositionals: true,
});

const reader = path.resolve(values.code, 'src/effects/shell/commands.ts');
const judge = {
  ...(await import(path.resolve(values.code, 'test/support/judge.ts'))),
  ...(existsSync(reader) && (await import(reader))),
};
for (const setting of positionals.length > 0 ? positionals : Object.keys(SETTINGS)) {
  const { faults, ...counts } = await refereeShell(judge, setting, Number(values.count), values.seed);
  for (const fault of faults.slice(0, 25)) console.log(JSON.stringify(fault));
  console.log(
    setting,
    JSON.stringify({ ...counts, faultyLines: new Set(faults.map(({ line }) => line)).size }),
  );
  if (faults.length > 0) process.exitCode = 1;
}
