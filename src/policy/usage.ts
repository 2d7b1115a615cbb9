import { clock } from '../time.js';

/** One rule's limit, and what a call would take of it. */
export interface Limit {
  ruleId: string;
  seconds: number;
  calls?: number;
  /** In units of 10^-18. With no `amount`, the call's cannot be read, which is past the limit. */
  budget?: { max: bigint; amount?: bigint };
}

/** A limit that has no room for the call, and how much of its budget is used. */
export interface Exceeded extends Limit {
  spent: bigint;
}

export interface Usage {
  /** Counts one call against every limit, or against none if any is used up. Returns those that are. */
  take(call: { id: string; caller: string }, limits: Limit[]): Promise<Exceeded[]>;
  /** Counts a call against budgets whether or not they have room, in place of what it took before. */
  charge(call: { id: string; caller: string }, limits: Limit[]): Promise<void>;
  /** Gives back what a call that was never sent took of budgets. */
  refund(callId: string): Promise<void>;
}

export function hasRoom(
  { calls = Infinity, budget }: Limit,
  used: { calls: number; spent: bigint },
): boolean {
  return (
    used.calls < calls &&
    (!budget || (budget.amount !== undefined && used.spent + budget.amount <= budget.max))
  );
}

/** For a strategy that is used with no proxy, and so with no store. */
export class MemoryUsage implements Usage {
  #entries: { counter: string; callId: string; amount: bigint; expiresAt: number }[] = [];

  async take(call: { id: string; caller: string }, limits: Limit[]): Promise<Exceeded[]> {
    this.#entries = this.#entries.filter(({ expiresAt }) => expiresAt > clock.now());
    const exceeded = limits.flatMap((limit) => {
      const entries = this.#entries.filter(({ counter }) => counter === `${limit.ruleId} ${call.caller}`);
      const spent = entries.reduce((sum, { amount }) => sum + amount, 0n);
      return hasRoom(limit, { calls: entries.length, spent }) ? [] : { ...limit, spent };
    });
    if (exceeded.length === 0) this.#add(call, limits);
    return exceeded;
  }

  async charge(call: { id: string; caller: string }, limits: Limit[]): Promise<void> {
    this.#add(call, limits);
  }

  async refund(id: string): Promise<void> {
    this.#entries = this.#entries.filter(({ callId, amount }) => callId !== id || amount === 0n);
  }

  #add({ id, caller }: { id: string; caller: string }, limits: Limit[]): void {
    for (const { ruleId, seconds, budget } of limits) {
      const entry = { callId: id, amount: budget?.amount ?? 0n, expiresAt: clock.now() + seconds * 1000 };
      this.#entries.push({ counter: `${ruleId} ${caller}`, ...entry });
    }
  }
}
