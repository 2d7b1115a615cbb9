import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Store } from '../../store.js';
import type { Database } from '../../tables.js';
import { linkIntake } from '../intake.js';
import { indexRows } from './index-rows.js';

// No call pays for History's index: whoever reads it brings it up to date from the record.

/** Of a longer backlog, this many of the newest rows are indexed first, and the rest in the background. */
const NEWEST = 4000;

const backlogs = new WeakMap<Store, Promise<void>>();

interface Progress {
  /** The record's rows are those after `base`, up to `head`. */
  base: number;
  head: number;
  /** All rows up to this one are indexed. */
  done: number;
  /** The last row that is indexed, perhaps after a gap. */
  ahead: number;
}

export async function progressOf(db: Database): Promise<Progress> {
  const { base, head, done, ahead } = await db
    .selectFrom(['audit_chain', 'history_progress'])
    .select(['base_seq as base', 'last_seq as head', 'done_seq as done', 'ahead_seq as ahead'])
    .executeTakeFirstOrThrow();
  return { base, head, done: Math.max(done, base), ahead: Math.max(ahead, base) };
}

async function stepAhead(db: Database): Promise<Progress> {
  const { head, done, ahead } = await progressOf(db);
  const after = Math.max(ahead, head - NEWEST);
  const last = await indexRows(db, after, head);
  await db
    .updateTable('history_progress')
    .set({ ahead_seq: last, done_seq: after === done ? last : done })
    .execute();
  return progressOf(db);
}

const hasBacklog = ({ done, ahead }: Progress) => done < ahead;

async function stepBehind(db: Database): Promise<Progress> {
  const { done, ahead } = await progressOf(db);
  const last = await indexRows(db, done, ahead);
  await db.updateTable('history_progress').set({ done_seq: last }).execute();
  return progressOf(db);
}

async function workOff(store: Store): Promise<void> {
  for (let more = true; more; ) {
    const started = performance.now();
    more = hasBacklog(await store.write(stepBehind));
    // Other processes get the write lock only while it is free.
    await setTimeout((performance.now() - started) / 2, undefined, { ref: false });
  }
}

/** Resolves once the newest calls are in the index. Older ones follow, until `backlog` resolves. */
export async function catchUp(store: Store): Promise<{ backlog?: Promise<void> }> {
  await linkIntake(store);
  let progress = await store.read(progressOf);
  const { head } = progress;
  while (progress.ahead < head) {
    progress = await store.write(stepAhead);
    await setImmediate();
  }
  if (hasBacklog(progress) && !backlogs.has(store)) {
    // After a failure, the next reader goes on from there.
    const finish = () => void backlogs.delete(store);
    backlogs.set(store, workOff(store).then(finish, finish));
  }
  return { backlog: backlogs.get(store) };
}
