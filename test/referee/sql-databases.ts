import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import pg from 'pg';
import { startPostgres } from '../support/postgres.js';

// Each database has `run(sql)`, which says whether it went through; `state()`, as what a write may change
// (`rows`) and what it may not (`rest`); `refill()` for the rows; `reset()` for everything; and `close()`.

const TABLE = 'CREATE TABLE t (a int, b text, "update" int); CREATE INDEX i ON t (a)';
const ROWS = "DELETE FROM t; INSERT INTO t VALUES (1, 'a', 1), (2, 'b', NULL)";

function emptyFolder(folder) {
  for (const file of readdirSync(folder)) rmSync(path.join(folder, file));
}

export function sqlite(folder) {
  let db = new DatabaseSync(':memory:');
  const all = (sql) => db.prepare(sql).all();
  const settings = ['user_version', 'cache_size', 'query_only', 'database_list'];
  return {
    name: 'SQLite',
    run(sql) {
      try {
        db.exec(sql);
        return true;
      } catch {
        return false;
      }
    },
    state() {
      const schema = all('SELECT name, sql FROM sqlite_master');
      return {
        rows: [
          all('SELECT total_changes()'),
          schema.some(({ name }) => name === 't') && all('SELECT * FROM t'),
        ],
        rest: [schema, settings.map((name) => all(`PRAGMA ${name}`)), db.isTransaction, readdirSync(folder)],
      };
    },
    refill: () => db.exec(ROWS),
    reset() {
      db.close();
      emptyFolder(folder);
      db = new DatabaseSync(':memory:');
      db.exec(`${TABLE}; ${ROWS}`);
    },
    close: () => db.close(),
  };
}

/** A function, an operator and a type of the database's own, which all advance the sequence. */
const POSTGRES_SCHEMA = `
  DROP SCHEMA public CASCADE; CREATE SCHEMA public; ${TABLE}; ${ROWS}; CREATE SEQUENCE ids;
  CREATE FUNCTION bump(int, int) RETURNS bigint LANGUAGE sql AS $$ SELECT nextval('ids') $$;
  CREATE OPERATOR <~> (LEFTARG = int, RIGHTARG = int, FUNCTION = bump);
  CREATE DOMAIN noisy AS int CHECK (nextval('ids') > 0)`;

const POSTGRES_STATE = `
  SELECT (SELECT string_agg(concat(xmin, xmax, t), ' ') FROM t) AS rows, concat_ws(' ',
    (SELECT string_agg(concat(relname, relnatts, relfilenode, reltuples), ' ' ORDER BY relname) FROM pg_class WHERE oid >= 16384),
    (SELECT concat(last_value, is_called) FROM ids),
    (SELECT count(*) FROM pg_largeobject_metadata),
    (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'),
    (SELECT count(*) FROM pg_replication_slots),
    current_setting('work_mem'),
    now() = statement_timestamp()) AS rest`;

export async function postgres(folder) {
  const cluster = await startPostgres();
  const url = await cluster.newDatabase();
  let client = new pg.Client(url);
  return {
    name: 'PostgreSQL',
    // With no parameters, the driver sends the text as it is, by the simple protocol.
    run: (sql) =>
      client.query(sql).then(
        () => true,
        () => false,
      ),
    async state() {
      const { rows } = await client
        .query({ name: 'state', text: POSTGRES_STATE })
        .catch((error) => ({ rows: [{ rest: error.message }] }));
      return { rows: rows[0].rows, rest: [rows[0].rest, readdirSync(folder)] };
    },
    refill: () => client.query(ROWS),
    async reset() {
      await client.end();
      emptyFolder(folder);
      client = new pg.Client(url);
      await client.connect();
      await client.query('SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots');
      await client.query(`${POSTGRES_SCHEMA}; ALTER TABLE t SET (autovacuum_enabled = false)`);
    },
    async close() {
      await client.end();
      await cluster.remove();
    },
  };
}
