import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { messageOf, UserError } from '../../../base/errors.js';
import type { JsonObject } from '../../../base/json/values.js';
import { plural } from '../../../base/text/visible.js';
import { clock } from '../../../base/time.js';
import { changeIdOf } from '../../../call/call.js';
import { appendEntry } from '../../../store/audit/chain.js';
import { LEASE_MS, Leases } from '../../../store/leases.js';
import type { Store } from '../../../store/store.js';
import { apply } from './apply.js';
import { type Change, filesIn, only } from './change.js';
import { Copier } from './copier.js';
import { draftNameOf, type Plan, planUndo, type Wish } from './plan.js';
import type { Shelf } from './shelf.js';
import { Timeline } from './timeline.js';

interface Undoing {
  shelf: Shelf;
  store: Store;
  /** Who asks for it. */
  by: string;
}

/** The undo as a change of its own. It has the files that end as they are too, so that undoing it brings all back. */
function changeFor(plan: Plan, { shelf, by }: Undoing): Change {
  const { changes, undid, finishes, all } = plan;
  const own = { undid, undoes: Object.keys(undid), isUnfinished: true };
  if (finishes) return { ...finishes, ...own, ...only({ after: {}, ...finishes }, Object.keys(all.after)) };
  return {
    ...{ id: changeIdOf(randomUUID()), time: clock.now(), start: shelf.tick().order },
    ...{ caller: by, server: '', tool: 'undo', project: changes[0]?.project, gaps: [] },
    ...all,
    ...own,
    touchesSecret: changes.some(({ touchesSecret }) => touchesSecret),
  };
}

/** How the calls that an undo has a bearing on now stand, for History. */
function marksFor(undo: Change, timeline: Timeline): Record<string, string> {
  const ids = new Set(undo.undoes);
  for (const id of ids) for (const earlier of timeline.find(id)?.undoes ?? []) ids.add(earlier);
  return Object.fromEntries([...ids].map((id) => [id, timeline.standingOf(id)]));
}

async function carryOut(plan: Plan, timeline: Timeline, undoing: Undoing): Promise<string> {
  const { shelf, store, by } = undoing;
  const undo = changeFor(plan, undoing);
  const { id, undoes = [] } = undo;
  const files = Object.keys(plan.after);
  // Its row lies among the calls that it is about.
  let call = plan.changes[0];
  while (call?.undoes) call = timeline.find(call.undoes[0] ?? '');
  const record = (status: string, detail: JsonObject) =>
    store.write((db) =>
      appendEntry(db, { kind: 'admin', id, caller: call?.caller, server: '', tool: 'undo', status, detail }),
    );

  const copier = new Copier(shelf, true);
  for (const file of files) await copier.entryAt(file);
  const what = plan.changes.every((change) => change.undoes) ? 'an undo' : plural(undoes.length, 'call');
  const summary = `Undoes ${what}, in ${plural(filesIn(plan).length, 'file')}`;
  if (!plan.finishes)
    await record('undoing', { by, summary, reason: summary, conversation: call?.conversation });
  await shelf.save(undo);
  await apply(plan, draftNameOf(undo), shelf).catch((error) => {
    throw new UserError(`The undo stopped part-way: ${messageOf(error)}.`, `"undo ${id}" finishes it.`);
  });
  const done = { ...undo, end: shelf.tick().order, isUnfinished: undefined };
  await shelf.save(done);
  const marks = marksFor(done, await Timeline.read(shelf, (change) => undoes.includes(change.id)));
  // The files are back, so a store that has just gone away must not make that look like a failure.
  await record('undone', { by, reason: `${by} undid ${undoes.join(', ')}`, undoes, files, marks }).catch(
    () => {},
  );
  return id;
}

/** Carries out the plan that was shown, if it is still the plan. Resolves to the id by which that can be undone in turn. */
export async function undoAsShown(wish: Wish, stamp: string, undoing: Undoing): Promise<string> {
  const leases = new Leases(undoing.store);
  // The lease of an undo that was killed has to run out.
  for (const giveUp = performance.now() + LEASE_MS * 1.5; !(await leases.take('undo')); await setTimeout(250))
    if (performance.now() > giveUp)
      throw new UserError('Another undo is under way.', 'Try again in a moment.');
  try {
    const timeline = await Timeline.read(undoing.shelf);
    const plan = await planUndo(wish, timeline, undoing.shelf);
    if (plan.stamp !== stamp)
      throw new UserError(
        'Nothing was undone, as files have changed since the plan was shown.',
        'Look at it again.',
      );
    return await carryOut(plan, timeline, undoing);
  } finally {
    await leases.release('undo');
  }
}
