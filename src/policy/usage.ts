import { clock } from '../time.js';

export interface Limit {
  ruleId: string;
  calls: number;
  seconds: number;
}

export interface Usage {
  /** Counts one call against every limit, or against none if any is used up. Returns those that are. */
  take(caller: string, limits: Limit[]): Promise<Limit[]>;
}

/** For a strategy that is used with no proxy, and so with no store. */
export class MemoryUsage implements Usage {
  readonly #expiries = new Map<string, number[]>();

  async take(caller: string, limits: Limit[]): Promise<Limit[]> {
    const now = clock.now();
    const counted = limits.map((limit) => {
      const key = `${limit.ruleId} ${caller}`;
      const expiries = (this.#expiries.get(key) ?? []).filter((time) => time > now);
      this.#expiries.set(key, expiries);
      return { limit, expiries };
    });
    const exceeded = counted.filter(({ limit, expiries }) => expiries.length >= limit.calls);
    if (exceeded.length === 0)
      for (const { limit, expiries } of counted) expiries.push(now + limit.seconds * 1000);
    return exceeded.map(({ limit }) => limit);
  }
}
