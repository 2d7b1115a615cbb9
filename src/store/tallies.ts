import { clock } from '../base/time.js';
import type { Span, Tallies, Tally } from '../policy/tallies.js';
import { noteChange } from './changes.js';
import type { Store } from './store.js';
import type { Database } from './tables.js';

const within = (db: Database, { caller, counters, since }: Span): Promise<Tally[]> =>
  db
    .selectFrom('tallies')
    .selectAll()
    .where((is) => is('caller', '=', caller).or('counter', 'in', counters))
    .where('time', '>', since)
    .where('expires_at', '>', clock.now())
    .execute();

/** Counts calls against limits, for all processes together. An open page is told, since a card may show the total. */
export function storedTallies(store: Store): Tallies {
  return {
    within: (span) => store.read((db) => within(db, span)),
    addIf: (span, hasRoom, added) =>
      store.change(async (db) => {
        if (!hasRoom(await within(db, span))) return false;
        await db.deleteFrom('tallies').where('expires_at', '<=', clock.now()).execute();
        await db.insertInto('tallies').values(added).execute();
        await noteChange(db, 'tallies');
        return true;
      }),
    async remove(callId) {
      const removing = (db: Database) =>
        db.deleteFrom('tallies').where('call_id', '=', callId).returning('time').execute();
      await store.change(async (db) => (await removing(db)).length > 0 && noteChange(db, 'tallies'));
    },
  };
}
