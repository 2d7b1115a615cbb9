import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Dialect } from './tokens.js';

/** The parser backtracks, so the size of a text does not bound its time. This is far above what a busy machine needs. */
const TIME_LIMIT_MS = 20_000;
/** How long a job keeps others waiting before they get a thread of their own. */
const TURN_MS = 50;

interface Source {
  text: string;
  dialect: Dialect;
}

export interface Parsed {
  /** The statements' trees, as JSON. */
  trees: string;
  /** The trees, written as SQL again. */
  printed: string;
}

let idle: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

async function takeThread(): Promise<Worker> {
  const spare = idle;
  idle = undefined;
  if (spare) return spare;
  // The host's own flags, such as --input-type or a loader, are not for this file.
  const thread = new Worker(new URL('sql-thread.mjs', import.meta.url), { execArgv: [] });
  await once(thread, 'message');
  // A job learns of a failure through `once`. One that comes after its time limit must not end the program.
  return thread.on('error', () => {});
}

async function run(thread: Worker, sources: Source[]): Promise<(Parsed | undefined)[] | undefined> {
  thread.ref();
  try {
    thread.postMessage(sources);
    const [results] = await once(thread, 'message', { signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    idle ??= thread;
    return results;
  } catch {
    return undefined;
  } finally {
    if (idle === thread) thread.unref();
    else void thread.terminate();
  }
}

/**
 * Parses off the main thread. A source with a syntax error has no result. There are none at all if the parser
 * failed or ran out of time, and its thread is then never used again.
 */
export function parseAll(sources: Source[]): Promise<(Parsed | undefined)[] | undefined> {
  const thread = queue.then(takeThread);
  const results = thread.then((started) => run(started, sources));
  queue = thread
    .then(() => Promise.race([results, delay(TURN_MS, undefined, { ref: false })]))
    .catch(() => {});
  return results;
}
