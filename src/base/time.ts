/** Waits for the promise, but no longer than `ms`. Resolves to whether it settled; its outcome is left to others. */
export function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, Math.max(0, ms), false);
    const settled = () => {
      clearTimeout(timer);
      resolve(true);
    };
    promise.then(settled, settled);
  });
}

/** Stops waiting when the signal aborts. The work itself goes on. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Leaves no listener behind, which matters for a signal that lives as long as the process. */
export function untilAborted(...signals: AbortSignal[]): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      for (const signal of signals) signal.removeEventListener('abort', done);
      resolve();
    };
    for (const signal of signals) signal.addEventListener('abort', done);
    if (signals.some(({ aborted }) => aborted)) done();
  });
}

/** For a timer that must not fire early. Node warns of a negative delay. */
export function msUntil(time: number): number {
  return Math.max(0, time - clock.now() + 1);
}

/** The time that requests, grants and limits go by. A test replaces its members, in place of sleeping. */
export const clock = {
  now: (): number => Date.now(),
  /** Returns the function that cancels it. With `ref: false` it does not keep the process alive. */
  after(ms: number, run: () => void, { ref = true } = {}): () => void {
    const timer = setTimeout(run, ms);
    if (!ref) timer.unref();
    return () => clearTimeout(timer);
  },
};

/** Node's timers overflow at 24.8 days. */
export const MAX_TIMER_SECONDS = 2_000_000;
