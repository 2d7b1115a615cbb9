import type { Database } from './tables.js';

/** The little that differs between SQLite and PostgreSQL. */
export interface Backend {
  readonly dialect: 'sqlite' | 'postgres';
  /** For messages. It holds no password. */
  readonly name: string;
  readonly db: Database;
  /** A transaction under the one write lock that all processes share. A durable one is on the disk when it ends. */
  locked<T>(work: (db: Database) => Promise<T>, isDurable?: boolean): Promise<T>;
  /** A query that finds a row if the table `store_version` exists. */
  readonly findsVersionTable: string;
  /** Runs once the version is known to be one that this release may touch. */
  prepare?(): Promise<void>;
  /** Tells every process that something changed. */
  wake(): Promise<void>;
  /** Returns the function that stops listening. */
  listen(onWake: () => void): () => void;
  /** Removes the traces that deleted rows leave on disk. */
  scrub?(): Promise<void>;
  /** What became of the store, if this connection no longer reaches it by its name. */
  loss?(): string | undefined;
  /** After a loss: closes this connection, and opens what has the name now. */
  reopen?(): Promise<Backend>;
  close(): Promise<void>;
}
