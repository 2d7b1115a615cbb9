import { oursOnHttp } from '../contenders.mjs';
import { inRounds, medianMs, report, timed, withDrivers } from '../rounds.mjs';

const [CALLS, IN_FLIGHT] = [4000, 32];

/** The same load on one replica, or shared out among several. */
async function callsPerSecond(drivers) {
  const share = (driver) => driver.callsPerSecond(CALLS / drivers.length, IN_FLIGHT / drivers.length);
  return (CALLS * 1000) / (await timed(() => Promise.all(drivers.map(share))));
}

export async function replicas(rounds) {
  const { startPostgres } = await import('../../faults/support.mjs');
  const cluster = await startPostgres();
  const store = await cluster.newDatabase();
  const measure = async ({ first, second }) => {
    const subjects = { 'one replica': [first], 'two replicas': [first, second] };
    report(
      `PostgreSQL: calls a second, ${IN_FLIGHT} in flight`,
      await inRounds(subjects, rounds, callsPerSecond),
      'one replica',
    );
    const alone = await inRounds({ 'one replica': first }, rounds, () => medianMs(300, () => first.call()));
    report('PostgreSQL: median round trip, ms', alone);
  };
  const contenders = { first: await oursOnHttp({ store }), second: await oursOnHttp({ store }) };
  await withDrivers(contenders, measure).finally(() => cluster.remove());
}
