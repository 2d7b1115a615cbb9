import type { Program } from '../program.js';
import type { Use } from '../use.js';

/** For a command whose effect does not depend on its words. */
export const always = (more: (use: Use) => void): Program => ({ syntax: 'none', operands: 'text', more });

export const RUNS_CODE = always((use) => use.doubt('it can run any program; use plainer commands'));

/** The presets ask about `printenv`, so every way to print a secret goes by that name. */
export function printsSecret(use: Use, what: string): void {
  use.add({ kind: 'read', command: ['printenv'], what });
}
