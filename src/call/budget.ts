/** Work that the rules share while they judge one call. */
export type Memo = Map<string, unknown>;

/** A point is about 0.1 µs of work. Work is counted and not timed, so that a verdict never depends on load. */
const POINTS_FOR_A_CALL = 1_000_000;
const SPENT = 'spent';

export class OverBudget extends Error {
  constructor() {
    super('it is too large; split it into smaller ones');
  }
}

/** Pays for work before it is done. */
export function spend({ memo }: { memo: Memo }, points: number): void {
  const spent = Number(memo.get(SPENT) ?? 0) + points;
  memo.set(SPENT, spent);
  if (spent > POINTS_FOR_A_CALL) throw new OverBudget();
}

/** For more work on a call that has been judged. */
export function withNewBudget(memo: Memo = new Map()): Memo {
  memo.delete(SPENT);
  return memo;
}

export function remembered<T>({ memo }: { memo: Memo }, key: string, compute: () => T): T {
  if (!memo.has(key)) memo.set(key, compute());
  return memo.get(key) as T;
}
