// After a call: what it changed is noted. This may run in another process than the one that kept the copies.
import { lstatSync } from 'node:fs';
import path from 'node:path';
import { plural } from '../../../base/text/visible.js';
import { clock } from '../../../base/time.js';
import { changeIdOf } from '../../../call/call.js';
import type { Noted, Result } from '../../../call/result.js';
import { orNothing } from '../../../effects/project.js';
import { alertOn } from './alert.js';
import { type Change, filesIn, type States, type Watch } from './change.js';
import { Copier } from './copier.js';
import { isFolder } from './entry.js';
import type { Shelf } from './shelf.js';
import { statesNow } from './states.js';
import { Timeline } from './timeline.js';

/** More than hooks take to start. Past it, the call has waited for something, such as an answer at the client's prompt. */
const SLACK_MS = 2500;
/** A call whose end is never seen is watched for this long. */
const WATCHED_MS = 24 * 3600_000;

/** The paths that were last changed while the call still waited to run. */
function changedMeanwhile({ after }: States, { since = 0 }: Watch, runStart: number): string[] {
  const changedAt = (file: string): number => {
    const stats = orNothing(() => lstatSync(file));
    return stats ? stats.ctimeMs : file === path.dirname(file) ? Infinity : changedAt(path.dirname(file));
  };
  if (runStart <= since) return [];
  return Object.keys(after).filter((file) => !isFolder(after[file]) && changedAt(file) < runStart);
}

async function close(
  shelf: Shelf,
  { watch, ...change }: Change,
  { rigged, ...states }: States,
): Promise<void> {
  const { before, heads = {}, missed = [], committed = [] } = states;
  const isWorthKeeping =
    Object.keys({ ...before, ...heads }).length + missed.length + committed.length > 0 || change.isPartial;
  if (isWorthKeeping) await shelf.save({ ...change, ...states });
  else await shelf.remove(`${change.id}.json`);
  for (const { index } of watch?.snapshots ?? []) if (index) await shelf.remove(index);
}

export async function noteAfter(shelf: Shelf, callId: string, result: Result): Promise<Noted | undefined> {
  const found = await shelf.load(changeIdOf(callId));
  const watch = found?.watch;
  if (!found || !watch) return undefined;
  const runStart = shelf.tick().diskTime - result.ms - SLACK_MS;
  const now = await statesNow(found, watch, new Copier(shelf, true));
  const states = { ...now, unsure: changedMeanwhile(now, watch, runStart) };
  const alert = alertOn(found, states, watch);
  const hasWaited = watch.isAsked || runStart > (watch.since ?? Infinity);
  const change = { ...found, end: shelf.tick().order, hasWaited, alert };
  const mayGoOn = watch.isInBackground || (result.mayGoOn ?? !['ok', 'error'].includes(result.outcome));
  if (mayGoOn)
    await shelf.save({ ...change, watch: { ...watch, known: states, isAsked: false, isOver: false } });
  else await close(shelf, change, states);

  const files = filesIn(states);
  const lost = files.filter((file) => states.before[file]?.type === 'unkept').length;
  const unknown = states.missed?.length ? 'Not all that it changed could be compared.' : undefined;
  const noUndo = lost > 0 ? `No copy was kept of ${plural(lost, 'file')} that it changed.` : unknown;
  return { files: files.length, noUndo, alert };
}

async function statesOf(shelf: Shelf, id: string): Promise<States> {
  const { states } = await Timeline.read(shelf, (change) => change.id === id);
  return states.get(id) ?? { before: {}, after: {} };
}

/** The work that a call left running has ended. Resolves to what the user should be told. */
export async function noteBackgroundEnd(shelf: Shelf, callId: string): Promise<string | undefined> {
  const change = await shelf.load(changeIdOf(callId));
  if (!change?.watch?.known) return undefined;
  const states = await statesOf(shelf, change.id);
  const alert = alertOn(change, states, change.watch);
  await close(shelf, { ...change, alert }, states);
  return alert === change.alert ? undefined : alert;
}

/** The user has moved on from a call that never returned. It is still watched, in case it does. */
export async function noteMovingOn(shelf: Shelf, callId: string): Promise<void> {
  const change = await shelf.load(changeIdOf(callId));
  if (!change?.watch || change.watch.known) return;
  const known = await statesOf(shelf, change.id);
  if ((await shelf.load(change.id))?.watch)
    await shelf.save({ ...change, watch: { ...change.watch, known, isOver: true } });
}

export async function closeStale(shelf: Shelf): Promise<void> {
  for (const change of await shelf.changes())
    if (!change.watch || clock.now() - change.time < WATCHED_MS) continue;
    else if (change.watch.isAsked) await shelf.forget(change.id);
    else await close(shelf, change, await statesOf(shelf, change.id));
}
