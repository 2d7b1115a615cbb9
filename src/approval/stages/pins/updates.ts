import { clock } from '../../../base/time.js';
import { PIN_PREFIX } from '../../../call/ask.js';
import { BY_THE_RULES, settle } from '../../../inbox/requests/answers.js';
import { fromRow, isLive, type LiveRequest } from '../../../inbox/requests/request.js';
import { appendEntry } from '../../../store/audit/chain.js';
import { noteChange } from '../../../store/changes.js';
import type { Store } from '../../../store/store.js';
import type { Database, PinRow } from '../../../store/tables.js';
import { offeredIn, refusalMark, rowsOfChangedTools } from './pin-rows.js';
import { nameOn } from './shelves.js';

async function waitingFor(db: Database, { server, tool, digest }: PinRow): Promise<LiveRequest[]> {
  const rows = await db
    .selectFrom('requests')
    .selectAll()
    .where('status', '=', 'open')
    .where('server', '=', nameOn(server))
    .where('tool', '=', tool)
    .execute();
  return rows
    .map(fromRow)
    .filter(isLive)
    .filter(({ payload }) => payload.ask.ruleIds.includes(PIN_PREFIX + digest));
}

/** Answers the changes that were shown, as far as they are still current. Resolves to how many are. */
function answerChanges(
  status: 'accepted' | 'refused',
  apply: (db: Database, row: PinRow, by: string, except: string[]) => Promise<void>,
) {
  return (store: Store, server: string, digests: string[], by: string, except: string[] = []) =>
    store.change(async (db) => {
      const rows = offeredIn(await rowsOfChangedTools(db)).filter(
        (row) => nameOn(row.server) === server && digests.includes(row.digest),
      );
      for (const row of rows) {
        const detail = { by, reason: `A changed definition was ${status}.` };
        await appendEntry(db, { kind: 'admin', id: row.digest, server, tool: row.tool, status, detail });
        await db.deleteFrom('marks').where('name', '=', refusalMark(row)).execute();
        await apply(db, row, by, except);
      }
      await noteChange(db, 'facts');
      return rows.length;
    });
}

/** A call that waits for nothing else is then left to the rules, `except` those whose cards are being changed. */
export const acceptChanges = answerChanges('accepted', async (db, row, by, except) => {
  await db
    .updateTable('pins')
    .set({ accepted_at: clock.now() })
    .where('server', '=', row.server)
    .where('digest', '=', row.digest)
    .execute();
  for (const request of await waitingFor(db, row)) {
    const { ask, edited } = request.payload;
    if (ask.ruleIds.length > 1 || edited || except.includes(request.id)) continue;
    await settle(db, request, true, { by, demand: BY_THE_RULES, reason: "The tool's update was accepted." });
  }
});

/** The calls that wait are denied, and the tool stays changed for later ones. */
export const refuseChanges = answerChanges('refused', async (db, row, by) => {
  await db
    .insertInto('marks')
    .values({ name: refusalMark(row), time: clock.now(), text: '' })
    .execute();
  for (const request of await waitingFor(db, row))
    await settle(db, request, false, { by, demand: BY_THE_RULES, reason: "The tool's update was refused." });
});
