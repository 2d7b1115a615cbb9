import { AsyncResource } from 'node:async_hooks';
import { messageOf, UserError } from '../base/errors.js';
import type { Backend } from './backend.js';
import { migrate, STORE_VERSION, versionOf } from './migrations.js';
import { openSqlite } from './sqlite.js';
import type { Database } from './tables.js';
import { runWrittenOut } from './written-out.js';

export class StoreError extends UserError {}

/** What all proxy processes share. */
export class Store {
  /** Told when the store was opened anew, because its files were deleted or replaced. */
  onReopen?: (message: string) => void;
  #backend: Backend;
  readonly #listeners = new Set<() => void>();
  #stopListening?: () => void;
  #ready?: Promise<void>;
  /** Set from when a loss is noticed until the store is open again. */
  #loss?: string;
  #closed = false;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  get isShared(): boolean {
    return this.#backend.dialect === 'postgres';
  }

  /** Checks the version and migrates. After a failure the next use tries again. */
  ready(): Promise<void> {
    this.#ready ??= this.#prepare().catch((error) => {
      this.#ready = undefined;
      throw this.#explain(error);
    });
    return this.#ready;
  }

  async #prepare(): Promise<void> {
    if (this.#loss) await this.#reopen();
    await this.#migrate();
    const loss = this.#loss;
    this.#loss = undefined;
    if (!loss) return;
    this.onReopen?.(`The store ${this.#backend.name} ${loss} while in use, and was opened anew.`);
    this.#notify();
  }

  async #reopen(): Promise<void> {
    this.#backend = (await this.#backend.reopen?.()) ?? this.#backend;
    if (!this.#stopListening) return;
    this.#stopListening();
    this.#stopListening = this.#backend.listen(() => this.#notify());
  }

  async #migrate(): Promise<void> {
    const backend = this.#backend;
    const found = await versionOf(backend, backend.db);
    await backend.prepare?.();
    if (found === STORE_VERSION) return;
    await backend.locked(async (db) => migrate(db, await versionOf(backend, db), backend.dialect));
  }

  #explain(error: unknown): Error {
    if (error instanceof UserError) return error;
    const cause = this.#loss ? `it ${this.#loss} while in use, and cannot be opened anew: ` : '';
    return new StoreError(`the store is not available: ${cause}${messageOf(error)}`);
  }

  async read<T>(work: (db: Database) => Promise<T>): Promise<T> {
    try {
      if (!this.#loss && !this.#closed) {
        this.#loss = this.#backend.loss?.();
        if (this.#loss) this.#ready = undefined;
      }
      await this.ready();
      return await work(this.#backend.db);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** One transaction, with no other writer in any process. `work` must wait for nothing but the store. */
  write<T>(work: (db: Database) => Promise<T>, isDurable = false): Promise<T> {
    return this.read(() =>
      this.#backend.locked(async (db) => {
        // A newer release may have migrated it since this process started.
        const [{ version = 0 } = {}] = await runWrittenOut<{ version: number }>(
          db,
          'select version from store_version',
        );
        if (version !== STORE_VERSION)
          throw new Error(
            'a newer release has upgraded it. Restart this proxy, or the client that started it.',
          );
        return work(db);
      }, isDurable),
    );
  }

  /** A write that other processes are told of. It outlasts a power cut, so that no answer is lost or used twice. */
  async change<T>(work: (db: Database) => Promise<T>): Promise<T> {
    const result = await this.write(work, true);
    this.#notify();
    await this.#backend.wake().catch(() => {});
    return result;
  }

  /** Calls back after any process's `change()`. Returns the function that stops it. */
  onChange(listener: () => void): () => void {
    if (!this.#closed) this.#stopListening ??= this.#backend.listen(() => this.#notify());
    // It keeps the surroundings of whoever listens, and does not get those of whoever wrote.
    const bound = AsyncResource.bind(listener);
    this.#listeners.add(bound);
    return () => this.#listeners.delete(bound);
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }

  async scrub(): Promise<void> {
    await this.read(async () => this.#backend.scrub?.());
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#listeners.clear();
    this.#stopListening?.();
    await this.#backend.close();
  }
}

/** `location` is a `postgres://` URL or the path of an SQLite file. */
export async function openStore(location: string): Promise<Store> {
  if (/^postgres(?:ql)?:\/\//.test(location))
    return new Store((await import('./postgres.js')).openPostgres(location));
  try {
    const store = new Store(openSqlite(location));
    await store.ready();
    return store;
  } catch (error) {
    if (error instanceof UserError && !(error instanceof StoreError)) throw error;
    throw new UserError(
      `Cannot open ${location}: ${messageOf(error)}`,
      'Check that it is a store, in a folder that you may write.',
    );
  }
}
