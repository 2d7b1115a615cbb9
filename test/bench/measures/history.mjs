import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ours } from '../contenders.mjs';
import { inRounds, report, timed, withDrivers } from '../rounds.mjs';
import { signIn } from './inbox.mjs';

const CALLS = 1_000_000;
const FILL = path.join(import.meta.dirname, '../fill-record.ts');

/** Each with the number of rows that it must find. */
const SEARCHES = {
  'the newest page': ['', 50],
  'two words that many rows show': ['commit TOTAL', 50],
  'one of the oldest calls': ['part-1.ts', 1],
  nothing: ['absent', 0],
};

/** Reports the round trips of a caller of the same process, who makes a call every 10 ms meanwhile. */
async function beside(driver, title, work) {
  const waits = [];
  let working = true;
  const calling = (async () => {
    for (; working; await sleep(10)) waits.push(await timed(() => driver.call()));
  })();
  await work().finally(() => {
    working = false;
  });
  await calling;
  report(`History: another caller's round trip ${title}, ms`, { call: waits });
}

/** On SQLite, or on the empty PostgreSQL database whose URL is in BENCH_STORE. */
export async function history(rounds) {
  const store = process.env.BENCH_STORE;
  const contender = await ours({ store });
  const location = store ?? path.join(contender.home, 'store.db');
  execFileSync(process.execPath, ['--import', 'tsx', FILL, location, `${CALLS}`]);
  const measure = async ({ proxy }) => {
    const api = await signIn(contender);
    await beside(proxy, 'while the record is first read', async () => {
      const first = await timed(() => api('history'));
      const rest = await timed(async () => {
        while ((await api('history')).indexed !== undefined) await sleep(1000);
      });
      report('History: a million calls that were never read, ms', {
        'the first page': [first],
        'all of them': [first + rest],
      });
    });
    const search = ([text, count]) =>
      timed(async () => {
        const { rows } = await api(`history?${new URLSearchParams({ search: text })}`);
        if (rows.length !== count) throw new Error(`"${text}" found ${rows.length} rows.`);
      });
    await beside(proxy, 'during the searches', async () =>
      report('History: a search that finds, ms', await inRounds(SEARCHES, rounds, search)),
    );
  };
  await withDrivers({ proxy: contender }, measure, 100);
}
