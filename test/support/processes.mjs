// Starts the processes of the tests, the fault campaign and the conformance run. The last two have no vitest.
import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';

/** A second SIGTERM tells the proxy not to wait for running calls. */
const ENDINGS = [
  ['SIGTERM', 0],
  ['SIGTERM', 1500],
  ['SIGKILL', 4000],
];

const running = new Set();
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});

/**
 * Starts a process that does not outlive this one. `log` gathers its stderr, or says why it did not start.
 * `exited` resolves to its code and signal, and so does `closed`, once its output has ended too.
 */
export function launch(command, args, options = {}) {
  const child = spawn(command, args, options);
  const upon = (event) => new Promise((resolve) => child.once(event, (...end) => resolve(end)));
  const note = (words) => {
    child.log += words;
  };
  const closed = upon('close');
  // One that could not start has no exit.
  const exited = Promise.race([upon('exit'), closed]).finally(() => running.delete(child));
  running.add(child);
  child.on('error', ({ message }) => note(`${message}\n`));
  child.stdin?.on('error', () => {});
  child.stderr?.setEncoding('utf8').on('data', note);
  return Object.assign(child, { log: '', exited, closed });
}

export const isRunning = (child) => running.has(child);

/** Politely first, so that a proxy ends its own upstreams. */
export async function stop(child) {
  child.stdout?.resume();
  const timers = ENDINGS.map(([signal, ms]) => setTimeout(() => child.kill(signal), ms));
  await child.exited;
  for (const timer of timers) clearTimeout(timer);
}

export const stopAll = () => Promise.all([...running].map(stop));

/** Gives it no input, and waits for its end. */
export async function outcomeOf(child) {
  child.stdin.end();
  const [stdout, [code]] = await Promise.all([text(child.stdout), child.closed]);
  return { code, stdout, stderr: child.log };
}
