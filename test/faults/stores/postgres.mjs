import pg from 'pg';
import { inTime, isAlive, startPostgres, until } from '../support.mjs';

/** As in src/store/postgres.ts. With another number, no call would feel the lock, and the campaign would say so. */
const WRITE_LOCK = 7391_7391;

/** The campaign's hold on a PostgreSQL server of its own. */
export async function postgresStore() {
  const cluster = await startPostgres();
  const location = await cluster.newDatabase();

  async function connected(work) {
    const client = new pg.Client(location);
    await client.connect();
    const query = async (sql) => (await inTime(`the store to take "${sql}"`, client.query(sql))).rows;
    return work(query).finally(() => client.end());
  }
  const execute = (sql) => connected((query) => query(sql));
  const between = (breakIt, mendIt, meanwhile) =>
    connected(async (query) => {
      await query(breakIt);
      await meanwhile().finally(() => query(mendIt));
    });
  const findServer = async () =>
    Number.parseInt((await execute("select pg_read_file('postmaster.pid') as text"))[0].text, 10);

  let serverPid = await findServer();
  // The server is no child of this process, and would outlive an interrupted campaign.
  process.on('exit', () => serverPid && isAlive(serverPid) && process.kill(serverPid, 'SIGQUIT'));
  await execute(
    "create function fail() returns trigger language plpgsql as $$ begin raise 'disk is full'; end $$",
  );

  async function stopFast() {
    process.kill(serverPid, 'SIGINT');
    await until('PostgreSQL to stop', () => !isAlive(serverPid));
  }

  return {
    location,
    outcomeWhenLocked: 'store failed',
    whileFailing: (statement, table, meanwhile) =>
      between(
        `create trigger fault before ${statement} on ${table} for each row execute function fail()`,
        `drop trigger fault on ${table}`,
        meanwhile,
      ),
    whileLocked: (meanwhile) =>
      between(`select pg_advisory_lock(${WRITE_LOCK})`, 'select pg_advisory_unlock_all()', meanwhile),
    cutConnections: () =>
      execute(
        "select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'mcp-approval-proxy'",
      ),
    /** `mode` is as for `pg_ctl stop`. After `immediate`, the server recovers as from a crash. */
    async whileDown(mode, meanwhile) {
      await (mode === 'immediate' ? cluster.stop() : stopFast());
      serverPid = undefined;
      await meanwhile().finally(async () => {
        await cluster.start();
        serverPid = await findServer();
      });
    },
    async close() {
      await cluster.remove();
      serverPid = undefined;
    },
  };
}
