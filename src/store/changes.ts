import { clock } from '../base/time.js';
import type { Database } from './tables.js';

/** `facts` are pins and labels, which may bear on any card. `tallies` bear on those of calls with a limit. */
type Kind = 'facts' | 'tallies';

/** Cards that were drawn before now may be out of date. */
export async function noteChange(db: Database, kind: Kind): Promise<void> {
  const time = clock.now();
  await db
    .insertInto('marks')
    .values({ name: `changed:${kind}`, time, text: '' })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ time }))
    .execute();
}

export async function lastChange(db: Database, kind: Kind): Promise<number> {
  const mark = await db
    .selectFrom('marks')
    .select('time')
    .where('name', '=', `changed:${kind}`)
    .executeTakeFirst();
  return mark?.time ?? 0;
}
