import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  realpathSync,
  unwatchFile,
  watch,
  watchFile,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
} from 'kysely';
import { messageOf } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import { clock } from '../base/time.js';
import type { Backend } from './backend.js';
import { SqliteFiles } from './sqlite-files.js';
import type { Database, Tables } from './tables.js';

type Connection = InstanceType<typeof DatabaseSync>;
type Statement = ReturnType<Connection['prepare']>;

const LOCK_WAIT_MS = 5000;
/** SQLite's own wait blocks the event loop, so it is kept short and repeated. */
const BLOCKING_WAIT_MS = 25;
const MAX_CACHED_STATEMENTS = 300;

async function whenUnlocked<T>(attempt: () => T): Promise<T> {
  const deadline = clock.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      if (!/database is locked/.test(messageOf(error)) || clock.now() > deadline) throw error;
      await setTimeout(Math.random() * 5);
    }
  }
}

/** Kysely's SQLite driver expects another library's API; this is the same one connection for `node:sqlite`'s. */
function createDriver(sqlite: Connection) {
  const statements = new Map<string, Statement>();
  function run<Row>({ sql: text, parameters }: CompiledQuery): QueryResult<Row> {
    if (statements.size > MAX_CACHED_STATEMENTS) statements.clear();
    // SQL that is written out for both stores numbers its parameters as PostgreSQL does, in order.
    const statement = statements.get(text) ?? sqlite.prepare(text.replace(/\$\d+/g, '?'));
    statements.set(text, statement);
    return { rows: statement.all(...(parameters as (string | number | null)[])) as Row[] };
  }
  const connection: DatabaseConnection = {
    executeQuery: <Row>(query: CompiledQuery) => whenUnlocked(() => run<Row>(query)),
    streamQuery() {
      throw new Error('The store does not stream.');
    },
  };
  const command = async (text: string) => void (await connection.executeQuery(CompiledQuery.raw(text)));
  let free: Promise<void> = Promise.resolve();
  let release = () => {};
  return {
    init: async () => {},
    async acquireConnection() {
      const previous = free;
      let done = () => {};
      free = new Promise((resolve) => {
        done = resolve;
      });
      await previous;
      release = done;
      return connection;
    },
    releaseConnection: async () => release(),
    beginTransaction: () => command('begin immediate'),
    commitTransaction: () => command('commit'),
    rollbackTransaction: async () => (sqlite.isTransaction ? command('rollback') : undefined),
    async destroy() {
      await free;
      sqlite.close();
    },
  };
}

/** Waiting for the disk takes milliseconds, which the record of every allowed call cannot afford. */
const durably = <T>(db: Database, work: (db: Database) => Promise<T>) =>
  db.connection().execute(async (held) => {
    await sql`pragma synchronous = full`.execute(held);
    try {
      return await held.transaction().execute(work);
    } finally {
      await sql`pragma synchronous = normal`.execute(held);
    }
  });

function watchWakeFile(file: string, onWake: () => void): () => void {
  try {
    const watcher = watch(file, { persistent: false }, onWake).on('error', () => {});
    return () => watcher.close();
  } catch {
    // Editors and file syncers often use up the system's watchers.
    watchFile(file, { persistent: false, interval: 100 }, onWake);
    return () => unwatchFile(file, onWake);
  }
}

export function openSqlite(file: string): Backend {
  const wakeFile = path.join(path.dirname(file), `${path.basename(file)}-wake`);
  closeSync(openSync(wakeFile, 'a', 0o600));
  // Only a new file is opened here: closing a second descriptor of a database drops this process's locks on it.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  const sqlite = new DatabaseSync(file, { timeout: BLOCKING_WAIT_MS });
  const files = new SqliteFiles(file, realpathSync(file));
  const db: Database = new Kysely<Tables>({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createDriver: () => createDriver(sqlite),
      createIntrospector: (kysely) => new SqliteIntrospector(kysely),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  });
  const emptyLog = async () => void (await sql`pragma wal_checkpoint(truncate)`.execute(db));
  const closeOnce = lazy(async () => {
    if (files.loss() && files.isLogOurs) {
      // The rows of a deleted log are still within this connection's reach, and a moved file should be whole.
      await emptyLog().catch(() => {});
      files.removeOrphans();
    }
    await db.destroy();
  });
  return {
    dialect: 'sqlite',
    name: file,
    db,
    locked: (work, isDurable) => (isDurable ? durably(db, work) : db.transaction().execute(work)),
    findsVersionTable: "select 1 from sqlite_master where name = 'store_version'",
    async prepare() {
      for (const pragma of ['journal_mode = wal', 'synchronous = normal', 'secure_delete = on']) {
        await sql.raw(`pragma ${pragma}`).execute(db);
      }
      // The first read opens the log.
      await sql`select 1 from sqlite_master limit 1`.execute(db);
      files.noteLog();
    },
    wake: async () => writeFileSync(wakeFile, '.', { flag: 'r+' }),
    listen: (onWake) => watchWakeFile(wakeFile, onWake),
    scrub: emptyLog,
    loss: () => files.loss(),
    async reopen() {
      await closeOnce();
      mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      return openSqlite(file);
    },
    close: closeOnce,
  };
}
