import { statSync } from 'node:fs';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { STORE_VERSION } from '../../src/store/migrations.js';
import { outcomeOf } from '../support/processes.mjs';
import { until } from '../support/sandbox.js';
import { onBothStores } from '../support/stores.js';
import { FixtureBox } from './fixtures/box.js';
import { contentsOf, formatOf, isPostgres, query, restore, unconverted } from './fixtures/files.js';
import { config, VERSIONS } from './fixtures/format-1.js';

/** Where a migration can be stopped: at which statement, and on PostgreSQL by which lock. */
const STOPS = {
  // Each process has found format 1 by then.
  first: {
    sqlite: 'begin',
    postgres: 'pg_advisory_xact_lock',
    lock: 'select pg_advisory_xact_lock(73917391)',
  },
  last: {
    sqlite: 'update "store_version"',
    postgres: 'update "store_version"',
    lock: 'lock table store_version in share mode',
  },
};

/** It reads once, so no second try hides a failed migration. */
const COMMAND = ['token', 'list', '--json'];

async function stopOnSqlite(box, stop, count) {
  const NODE_OPTIONS = `${box.env.NODE_OPTIONS} --import=${new URL('fixtures/pause-sqlite.mjs', import.meta.url)}`;
  const env = { ...box.env, NODE_OPTIONS, PAUSE_AT: stop.sqlite, RESUME_UPON: box.path('resume') };
  const children = Array.from({ length: count }, () => box.spawn(COMMAND, { env }));
  await until(() => children.every(({ log }) => log.includes('paused')));
  return { children, release: () => box.write('resume', '') };
}

async function stopOnPostgres(box, stop, count) {
  const holder = new pg.Client(box.config.store);
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query(`begin; ${stop.lock}`);
  const children = Array.from({ length: count }, () => box.spawn(COMMAND));
  const waiting = `select 1 from pg_stat_activity where wait_event_type = 'Lock' and query like '%${stop.postgres}%'`;
  await until(async () => (await query(box.config.store, waiting)).length === count);
  return { children, release: () => holder.query('rollback') };
}

onBothStores((newLocation) => {
  /** Starts processes on a store of format 1, and resolves once all are stopped in its migration. */
  async function stoppedAt(stop, count) {
    const location = await newLocation();
    const { record } = await restore(1, location);
    const before = await contentsOf(location);
    const box = new FixtureBox(location, config);
    box.setVersions(VERSIONS);
    box.setClock(10);
    async function expectMigratedWhole() {
      expect(unconverted(await contentsOf(location))).toMatchObject({
        ...unconverted(before),
        store_version: [{ version: STORE_VERSION }],
        history_progress: [{}],
      });
      await box.asCaller('agent', async (attempt) => {
        const mail = () => attempt('mail', { to: 'approved' });
        expect([await mail(), await mail()]).toEqual(['ran', 'pending']);
      });
    }
    const stopped = await (isPostgres(location) ? stopOnPostgres : stopOnSqlite)(box, stop, count);
    return { box, location, record, before, expectMigratedWhole, ...stopped };
  }

  test('a migration that is killed before its last statement leaves format 1, and the next start migrates', async () => {
    const { box, location, record, before, expectMigratedWhole, children, release } = await stoppedAt(
      STOPS.last,
      1,
    );
    children[0].kill('SIGKILL');
    expect(await children[0].exited).toEqual([null, 'SIGKILL']);
    if (!isPostgres(location)) expect(statSync(`${location}-wal`).size).toBeGreaterThan(0);
    await release();
    expect(await formatOf(location)).toBe(1);
    expect(await contentsOf(location)).toEqual(before);

    expect(await box.json('audit', 'verify')).toEqual({ ok: true, ...record });
    await expectMigratedWhole();
  });

  test('processes that start together migrate once, and all go on', async () => {
    const { expectMigratedWhole, children, release } = await stoppedAt(STOPS.first, 4);
    const outcomes = Promise.all(children.map(outcomeOf));
    await release();
    for (const { code, stdout, stderr } of await outcomes) {
      expect(code, stderr).toBe(0);
      expect(JSON.parse(stdout).map(({ name }) => name)).toEqual(['ana', 'ben', 'bot']);
    }
    await expectMigratedWhole();
  });
});
