import type { Shell } from '../../effects/shell/syntax.js';
import type { Memo } from '../budget.js';

export { type Memo, spend } from '../budget.js';

/** The third outcome: the value cannot be judged. */
export class Doubt {
  /** `advice` tells the model how to rephrase the call. */
  constructor(readonly advice: string) {}
}

export type Outcome = boolean | Doubt;

/** Where the tool runs, as far as paths and shell lines care. */
export interface Site {
  /** Whether it shares this machine's files. */
  local: boolean;
  /** The folder that it resolves relative paths against. */
  baseDir?: string;
  /** The shell that runs its lines, where the config names one. */
  shell?: Shell;
}

export interface Reading {
  site: Site;
  /**
   * Where a value can be read in several ways: whether the condition must hold in all of them (to allow),
   * or one is enough (to ask or deny). `not` turns it round.
   */
  certain: boolean;
  memo: Memo;
}

export interface Condition<Part = unknown> {
  /** Cuts a value into the commands or statements that are judged one by one. */
  split?(value: unknown, reading: Reading): Part[] | Doubt | Promise<Part[] | Doubt>;
  test(item: Part, reading: Reading): Outcome;
}

export function remembered<T>({ memo }: Reading, key: string, compute: () => T): T {
  if (!memo.has(key)) memo.set(key, compute());
  return memo.get(key) as T;
}

export function allOf(outcomes: Outcome[]): Outcome {
  return outcomes.includes(false) ? false : (outcomes.find((outcome) => outcome instanceof Doubt) ?? true);
}

export function anyOf(outcomes: Outcome[]): Outcome {
  return outcomes.includes(true) || (outcomes.find((outcome) => outcome instanceof Doubt) ?? false);
}
