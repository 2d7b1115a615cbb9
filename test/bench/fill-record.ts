// Fills a store's record with calls, faster than a proxy could: tsx fill-record.ts STORE COUNT
import { randomUUID } from 'node:crypto';
import { appendRows, toRow } from '../../src/store/audit/chain.js';
import { openStore } from '../../src/store/store.js';

const BATCH = 1000;
const [location, count] = process.argv.slice(2);

function rowsOf(n) {
  const [tool, args] =
    n % 2
      ? ['read_text_file', { path: `/home/dana/projects/shop/src/orders/part-${n}.ts` }]
      : [
          'shell',
          { command: `git commit -m "Mend the total of order ${n}"`, cwd: '/home/dana/projects/shop' },
        ];
  const call = { id: randomUUID(), caller: 'claude-code', server: 'work', tool };
  const detail = { verdict: 'allow', by: `rule 1 (allow ${tool})`, arguments: args };
  return [
    toRow({ ...call, kind: 'decision', status: 'approved', detail }),
    toRow({ ...call, kind: 'outcome', status: 'ok', detail: { durationMs: 1.5 } }),
  ];
}

const store = await openStore(location);
for (let start = 0; start < Number(count); start += BATCH) {
  const rows = Array.from({ length: BATCH }, (_, index) => rowsOf(start + index)).flat();
  await store.write((db) => appendRows(db, rows));
}
await store.close();
