import { digest } from '../json/digest.js';
import { type Exceeded, hasRoom, type Limit, type Usage } from '../policy/usage.js';
import { clock } from '../time.js';
import { FIRST_WRITE } from './fence.js';
import type { Store } from './store.js';
import type { Database } from './tables.js';

const rowOf = (caller: string, { ruleId, seconds }: Limit) => ({
  counter: digest([caller, ruleId]),
  expires_at: clock.now() + Math.ceil(seconds * 1000),
});

async function usedOf(db: Database, caller: string, limit: Limit): Promise<{ calls: number; spent: bigint }> {
  const { counter } = rowOf(caller, limit);
  for (const table of ['usage', 'spending'] as const)
    await db
      .deleteFrom(table)
      .where('counter', '=', counter)
      .where('expires_at', '<=', clock.now())
      .execute();
  const { count } = await db
    .selectFrom('usage')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('counter', '=', counter)
    .executeTakeFirstOrThrow();
  const rows = await db.selectFrom('spending').select('amount').where('counter', '=', counter).execute();
  return { calls: count, spent: rows.reduce((sum, { amount }) => sum + BigInt(amount), 0n) };
}

const refund = (db: Database, callId: string) =>
  db.deleteFrom('spending').where('call_id', '=', callId).execute();

async function spend(
  db: Database,
  { id, caller }: { id: string; caller: string },
  limits: Limit[],
): Promise<void> {
  const rows = limits.flatMap((limit) =>
    limit.budget?.amount ? { ...rowOf(caller, limit), call_id: id, amount: String(limit.budget.amount) } : [],
  );
  if (rows.length > 0) await db.insertInto('spending').values(rows).execute();
}

/** Counts calls against limits, for all processes together. */
export function storedUsage(store: Store): Usage {
  return {
    take: (call, limits) =>
      store.write(async (db) => {
        const exceeded: Exceeded[] = [];
        for (const limit of limits) {
          const used = await usedOf(db, call.caller, limit);
          if (!hasRoom(limit, used)) exceeded.push({ ...limit, spent: used.spent });
        }
        if (exceeded.length > 0) return exceeded;
        const counted = limits
          .filter(({ calls }) => calls)
          .map((limit) => ({ ...rowOf(call.caller, limit), ...FIRST_WRITE }));
        if (counted.length > 0) await db.insertInto('usage').values(counted).execute();
        await spend(db, call, limits);
        return [];
      }),
    charge: (call, limits) =>
      store.write(async (db) => {
        await refund(db, call.id);
        await spend(db, call, limits);
      }),
    refund: async (callId) => void (await store.write((db) => refund(db, callId))),
  };
}
