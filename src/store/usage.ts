import { digest } from '../json/digest.js';
import type { Limit, Usage } from '../policy/usage.js';
import { clock } from '../time.js';
import type { Store } from './store.js';

/** Counts calls against limits, for all processes together. */
export function storedUsage(store: Store): Usage {
  return {
    take: (caller, limits) =>
      store.write(async (db) => {
        const now = clock.now();
        const counterOf = ({ ruleId }: Limit) => digest([caller, ruleId]);
        const exceeded: Limit[] = [];
        for (const limit of limits) {
          await db
            .deleteFrom('usage')
            .where('counter', '=', counterOf(limit))
            .where('expires_at', '<=', now)
            .execute();
          const { count } = await db
            .selectFrom('usage')
            .select(({ fn }) => fn.countAll<number>().as('count'))
            .where('counter', '=', counterOf(limit))
            .executeTakeFirstOrThrow();
          if (count >= limit.calls) exceeded.push(limit);
        }
        if (exceeded.length > 0) return exceeded;
        const rows = limits.map((limit) => ({
          counter: counterOf(limit),
          expires_at: now + Math.ceil(limit.seconds * 1000),
        }));
        await db.insertInto('usage').values(rows).execute();
        return [];
      }),
  };
}
