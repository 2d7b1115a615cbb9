import { STORE_VERSION } from '../migrations.js';
import type { Store } from '../store.js';
import { runWrittenOut } from '../written-out.js';
import { appendRows, type Unchained } from './chain.js';

// One chain has one writer at a time. So that replicas do not queue for it, they store their rows beside it first.

const LINK_AFTER_MS = 250;

/** Gives each stored row its place in the chain. Whoever reads the record does this first. */
export async function linkIntake(store: Store): Promise<void> {
  if (!store.isShared) return;
  const { last } = await store.read((db) =>
    db
      .selectFrom('audit_intake')
      .select(({ fn }) => fn.max('id').as('last'))
      .executeTakeFirstOrThrow(),
  );
  if (last !== null) await store.write((db) => appendRows(db, []));
}

/** Stores rows with no lock, and links them soon after. */
export class Intake {
  #timer?: NodeJS.Timeout;
  #hasUnlinked = false;
  #isStuck = false;

  constructor(private readonly store: Store) {}

  async add(rows: Unchained[]): Promise<void> {
    // While the chain takes no rows, no call may run.
    if (this.#isStuck) await this.store.write((db) => appendRows(db, []));
    this.#isStuck = false;
    // Like any write, it must find the format that this release knows.
    const insertion =
      'insert into audit_intake (entries) select $1 from store_version where version = $2 returning id';
    const added = await this.store.read((db) =>
      runWrittenOut(db, insertion, [JSON.stringify(rows), STORE_VERSION]),
    );
    if (added.length === 0) await this.store.write((db) => appendRows(db, rows));
    this.#hasUnlinked = true;
    this.#timer ??= setTimeout(() => this.link(), LINK_AFTER_MS).unref();
  }

  async link(): Promise<void> {
    if (!this.#hasUnlinked) return;
    this.#hasUnlinked = false;
    await linkIntake(this.store).catch(() => {
      this.#isStuck = true;
    });
    this.#timer = this.#hasUnlinked ? this.#timer?.refresh() : void clearTimeout(this.#timer);
  }
}
