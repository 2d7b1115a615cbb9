import type { Finding } from './verdict.js';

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
    const now = Date.now();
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

/** The asks that these allow rules turn into because their limits are used up. */
export async function exceededLimits<Via>(
  allows: Finding<Via>[],
  caller: string,
  usage: Usage,
): Promise<Finding<Via>[]> {
  const limited = [...new Map(allows.filter(({ limit }) => limit).map((rule) => [rule.id, rule])).values()];
  const exceeded = await usage.take(
    caller,
    limited.flatMap(({ id, limit }) => (limit ? { ruleId: id, ...limit } : [])),
  );
  return exceeded.map(({ ruleId, calls, seconds }) => ({
    id: `limit:${ruleId}`,
    action: 'ask',
    label: `the limit of ${limited.find(({ id }) => id === ruleId)?.label}`,
    reason: `It allows ${calls} in ${seconds} s, and those are used up.`,
    needsPerson: true,
  }));
}
