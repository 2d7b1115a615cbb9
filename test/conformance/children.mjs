import { spawn } from 'node:child_process';

const GRACE_MS = 10_000;
const started = [];
let stopping = false;

/** Starts a program and collects its stderr. `ended` gives its exit code, or the signal that ended it. */
export function start(command, args, options) {
  if (stopping) throw new Error('The run has been stopped.');
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'], ...options });
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log += text;
  });
  child.on('error', (error) => {
    log += `${error.message}\n`;
  });
  const ended = new Promise((resolve) => child.on('close', (code, signal) => resolve(code ?? signal)));
  const program = {
    ended,
    stderr: child.stderr,
    log: () => log,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    async stop() {
      // Politely first, so that the proxy ends its own upstreams.
      child.kill('SIGTERM');
      const timer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
      await ended;
      clearTimeout(timer);
    },
  };
  started.push(program);
  return program;
}

export async function stopChildren() {
  stopping = true;
  await Promise.all(started.map((program) => program.stop()));
}
