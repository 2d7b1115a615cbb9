import { adviceOf } from '../../../base/errors.js';
import type { Log } from '../../../base/log.js';
import { maskText } from '../../../base/text/secrets.js';
import { visibleLine } from '../../../base/text/visible.js';
import { setNotice } from '../../../store/notices.js';
import type { Store } from '../../../store/store.js';
import { Rejected } from './messenger.js';

const MAX_WAIT_SECONDS = 30;
const MAX_ASKED_WAIT_SECONDS = 3600;

export const faultIn = (name: string, error: unknown) =>
  visibleLine(maskText(`The channel "${name}" is not working: ${adviceOf(error)}`));

/** Tells the log, the inbox and `doctor` of a channel's failures, and says how long to wait after one. */
export class Health {
  readonly #faults = new Map<string, { text: string; count: number }>();

  constructor(private readonly of: { name: string; id: string; store: Store; log: Log }) {}

  /** Returns milliseconds. */
  failed(task: string, error: unknown): number {
    const before = this.#faults.get(task);
    const fault = { text: faultIn(this.of.name, error), count: (before?.count ?? 0) + 1 };
    if (fault.text !== before?.text) this.of.log.warn(fault.text);
    this.#faults.set(task, fault);
    this.#tell();
    const asked = Math.min((error instanceof Rejected && error.retrySeconds) || 0, MAX_ASKED_WAIT_SECONDS);
    return 1000 * Math.max(asked, Math.min(2 ** (fault.count - 2), MAX_WAIT_SECONDS));
  }

  worked(task: string): void {
    if (this.#faults.delete(task)) this.#tell();
  }

  /** Also takes down what a process that was killed has said. */
  reset(): Promise<void> {
    this.#faults.clear();
    return this.#tell();
  }

  #tell(): Promise<void> {
    const [fault] = this.#faults.values();
    return setNotice(this.of.store, `channel ${this.of.id}`, fault?.text).catch(() => {});
  }
}
