// The test suite's own helpers, which are TypeScript. Only parts that need no running vitest can be used.
import { setTimeout as sleep } from 'node:timers/promises';
import { register } from 'tsx/esm/api';

register();
export const { accept, approvalOf, ScriptedClient, textOf } = await import('../support/client.ts');
export const { CLI, freePort, isAlive } = await import('../support/sandbox.ts');
export const { startPostgres } = await import('../support/postgres.ts');
export const { proof } = await import('../../src/inbox/key.ts');

/** Far beyond what a loaded machine needs, so that only a real hang reaches it. */
export const PATIENCE_MS = 60_000;

export class Hang extends Error {}

export async function until(what, check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = await check();
    if (found) return found;
    if (Date.now() > deadline) throw new Hang(`Waited in vain for ${what}.`);
    await sleep(20);
  }
}

export function inTime(what, promise, ms = PATIENCE_MS) {
  let timer;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Hang(`Waited in vain for ${what}.`)), ms);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}
