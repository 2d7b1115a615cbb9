import { clock } from '../../../base/time.js';
import { HttpRefusal } from './reply.js';

/** Each has its own upstream processes, so there cannot be any number of them. */
const MAX_SESSIONS = 256;

interface Pooled {
  close(): Promise<void>;
  /** Work that goes on between requests. */
  readonly waitsForRetry?: boolean;
}

interface Slot<Item> {
  item: Item;
  users: number;
  idleSince: number;
}

/** Sessions by key. One that nothing has used for a while is closed. */
export class Pool<Item extends Pooled> {
  readonly #slots = new Map<string, Slot<Item>>();
  readonly #closing = new Set<Promise<void>>();
  #timer?: NodeJS.Timeout;

  constructor(private readonly idleMs: () => number) {}

  get(key: string): Item | undefined {
    return this.#slots.get(key)?.item;
  }

  #idle(): [string, Slot<Item>][] {
    return [...this.#slots]
      .filter(([, { users, item }]) => users === 0 && !item.waitsForRetry)
      .sort(([, a], [, b]) => a.idleSince - b.idleSince);
  }

  /** When it is full, the session that has been idle longest makes room. */
  add(key: string, create: () => Item): Item {
    if (this.#slots.size >= MAX_SESSIONS) {
      const [oldest] = this.#idle();
      if (!oldest)
        throw new HttpRefusal(503, `The proxy is serving its limit of ${MAX_SESSIONS} sessions.`, {
          'retry-after': '5',
        });
      this.remove(oldest[0]);
    }
    const item = create();
    this.#slots.set(key, { item, users: 0, idleSince: clock.now() });
    return item;
  }

  /** Keeps the session until the returned function is called. */
  use(key: string): () => void {
    const slot = this.#slots.get(key);
    if (!slot) return () => {};
    slot.users++;
    return () => {
      slot.users--;
      slot.idleSince = clock.now();
      this.#timer ??= setTimeout(() => this.#reap(), this.idleMs()).unref();
    };
  }

  #reap(): void {
    for (const [key, { idleSince }] of this.#idle())
      if (clock.now() - idleSince >= this.idleMs()) this.remove(key);
    this.#timer =
      this.#slots.size > 0 ? setTimeout(() => this.#reap(), this.idleMs() / 4).unref() : undefined;
  }

  remove(key: string): void {
    const closing = this.#slots.get(key)?.item.close();
    this.#slots.delete(key);
    if (closing) this.#closing.add(closing);
    closing?.finally(() => this.#closing.delete(closing));
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    for (const key of [...this.#slots.keys()]) this.remove(key);
    await Promise.all(this.#closing);
  }
}
