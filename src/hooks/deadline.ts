import { UserError } from '../base/errors.js';

/** The shares of the client's time limit after which a hold ends, and after which the hook gives up. */
const [HOLD_SHARE, DEADLINE_SHARE] = [0.75, 0.9];
const KILL_AFTER_MS = 2000;

/** The line that `wrap` installs turns any end but a clean one into a refusal. */
const WATCHDOG = `setTimeout(() => process.kill(process.pid, 'SIGKILL'), require('node:worker_threads').workerData)`;

/** The client's time limit, counted from the start of this process. */
export class Deadline {
  constructor(private readonly limitSeconds: number) {}

  #msLeft(share: number): number {
    return Math.max(0, (this.limitSeconds * share - process.uptime()) * 1000);
  }

  get #missed(): UserError {
    return new UserError(`it had no answer within the client's ${this.limitSeconds} s.`);
  }

  /** The longest that a call may still be held. */
  get holdSeconds(): number {
    return this.#msLeft(HOLD_SHARE) / 1000;
  }

  get hasPassed(): boolean {
    return this.#msLeft(DEADLINE_SHARE) === 0;
  }

  /** Work that never yields keeps a timer from firing, so the clock is read before any answer. */
  check(): void {
    if (this.hasPassed) throw this.#missed;
  }

  whenMissed(fail: (error: Error) => void): NodeJS.Timeout {
    return setTimeout(() => fail(this.#missed), this.#msLeft(DEADLINE_SHARE));
  }

  /** Ends this process from another thread, if it is still stuck soon after the deadline. */
  async enforce(): Promise<void> {
    const { Worker } = await import('node:worker_threads');
    new Worker(WATCHDOG, { eval: true, workerData: this.#msLeft(DEADLINE_SHARE) + KILL_AFTER_MS }).unref();
  }
}
