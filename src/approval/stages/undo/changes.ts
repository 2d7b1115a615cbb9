import { type Entries, type Entry, isSame } from './entry.js';
import { differences, stateNow } from './keep.js';
import type { Change, Shelf } from './shelf.js';

const QUIET_MS = 30 * 60_000;

/** The undo that took each change back. One that was itself undone does not count. `all` has the newest first. */
export function undoneBy(all: Change[]): Map<string, string> {
  const undone = new Map<string, string>();
  for (const { id, undoes = [] } of all)
    if (!undone.has(id)) for (const other of undoes) undone.set(other, id);
  return undone;
}

/** The calls whose changes still stand. */
export function standingCalls(all: Change[]): Change[] {
  const undone = undoneBy(all);
  return all.filter(({ id, undoes }) => !undoes && !undone.has(id));
}

/** The standing calls of its conversation: the client's own, or else the caller's until 30 minutes with no change. */
export function conversationOf(change: Change, all: Change[]): Change[] {
  const { caller, conversation } = change;
  const runs: Change[][] = [];
  for (const other of all) {
    if (other.undoes || other.caller !== caller || other.conversation !== conversation) continue;
    const later = runs.at(-1)?.at(-1);
    if (later && (conversation || later.time - other.time < QUIET_MS)) runs.at(-1)?.push(other);
    else runs.push([other]);
  }
  const run = new Set(runs.find((calls) => calls.includes(change)));
  return standingCalls(all).filter((call) => run.has(call));
}

/** Where a change has no noted end, it is taken to have made what is there now, as overlaid by `later`. */
export async function statesOf(change: Change, shelf: Shelf, later: Entries = {}) {
  if (change.after) return { before: change.before, after: change.after };
  const now = await stateNow(change, shelf, false);
  if (!now) return undefined;
  const isWatched = (file: string) =>
    change.watch?.roots.some(
      ({ path, deep }) =>
        file === path || (deep && file.startsWith(path) && /[\\/]/.test(file.charAt(path.length))),
    );
  for (const [file, entry] of Object.entries(later)) if (isWatched(file)) now[file] = entry;
  return differences(change.before, now);
}

/** For a change with no noted end: whether replacing this entry could lose nobody's work. */
export function isExpendable(entry: Entry, { before, watch }: Change): boolean {
  if (entry === null || entry.type === 'folder') return true;
  if (entry.type === 'file' && watch?.texts.includes(entry.digest)) return true;
  return Object.values(before).some((old) => isSame(old, entry));
}
