import { chownSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import pg from 'pg';
import { PROGRAMS } from './needs.js';
import { launch, outcomeOf } from './processes.mjs';
import { freePort } from './sandbox.js';

const NOBODY = 65534;

/** A throw-away cluster on a free port. */
export async function startPostgres() {
  const folder = mkdtempSync(path.join(tmpdir(), 'approval-pg-'));
  // PostgreSQL refuses to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  async function run(program, ...args) {
    const file = path.join(path.dirname(realpathSync(PROGRAMS.PostgreSQL)), program);
    const child = launch(file, ['-D', `${folder}/data`, ...args], { ...user, cwd: folder });
    const { code, stderr } = await outcomeOf(child);
    if (code !== 0) throw new Error(`${program} failed: ${stderr}`);
  }
  const port = await freePort();
  const urlOf = (database) => `postgres://tester:db-password@127.0.0.1:${port}/${database}`;
  let databases = 0;
  const cluster = {
    start: () =>
      run(
        'pg_ctl',
        'start',
        '-w',
        '-l',
        `${folder}/log`,
        '-o',
        `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off`,
      ),
    stop: () => run('pg_ctl', 'stop', '-w', '-m', 'immediate'),
    async newDatabase() {
      const client = new pg.Client(urlOf('postgres'));
      const name = `test_${++databases}`;
      await client.connect();
      await client.query(`create database ${name}`).finally(() => client.end());
      return urlOf(name);
    },
    async remove() {
      await cluster.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  await run('initdb', '-U', 'tester', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  await cluster.start();
  return cluster;
}
