import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../../base/errors.js';
import { plural } from '../../../base/text/visible.js';
import { entryAt } from '../../../effects/project.js';
import { isExpendable, statesOf } from './changes.js';
import { type Entries, type Entry, isSame } from './entry.js';
import { differences } from './keep.js';
import type { Change, Shelf } from './shelf.js';

export class UndoError extends UserError {}

/** The call's end was never seen, so only a person can say whose work is in the files. */
export class UnsureError extends UndoError {}

export interface Plan {
  /** What is there now, and what is to be, at each path that changes. */
  before: Entries;
  after: Entries;
  undone: { id: string; files: string[] }[];
  /** Changed paths of which no copy was kept. They stay as they are. */
  left: string[];
}

function listed(files: string[]): string {
  const more = files.length > 3 ? ` and ${plural(files.length - 3, 'more file')}` : '';
  return files.slice(0, 3).join(', ') + more;
}

function refuseIfAny(files: string[], why: string): void {
  if (files.length > 0) throw new UndoError(`Nothing was undone. ${why}: ${listed([...new Set(files)])}.`);
}

/** Each path needs its folder, a folder goes only when it is empty, and nothing goes without a copy. */
async function checkWhole({ before, after }: Pick<Plan, 'before' | 'after'>, shelf: Shelf): Promise<void> {
  const [changed, missing, unkept]: [string[], string[], string[]] = [[], [], []];
  for (const [file, wanted] of Object.entries(after)) {
    const folder = path.dirname(file);
    const parent = folder in after ? after[folder] : await shelf.entryAt(folder);
    if (wanted && parent?.type !== 'folder') changed.push(folder);
    if (wanted?.type === 'file' && !(await shelf.copyOf(wanted.digest))) missing.push(file);
    if (before[file]?.type === 'unkept') unkept.push(file);
    if (before[file]?.type !== 'folder' || wanted?.type === 'folder') continue;
    const inside = (await readdir(file)).map((name) => path.join(file, name));
    changed.push(...inside.filter((child) => after[child] !== null));
  }
  refuseIfAny(changed, 'Changed since');
  refuseIfAny(missing, 'The copy is gone');
  refuseIfAny(unkept, 'This would be lost, as no copy of it can be kept');
}

/** A call that removed something with no copy may have moved or packed it into the files that it wrote. */
function refuseIfLastCopy({ unkept = [] }: Change, { before, after }: Pick<Plan, 'before' | 'after'>): void {
  const gone = Object.keys(before).find((file) => unkept.includes(file));
  // Of a folder that was not kept, it is not known what is left.
  const lost = gone ?? unkept.find((file) => !(file in before) && !entryAt(file)?.isFile());
  const written = Object.keys(after).filter(
    (file) => before[file]?.type !== 'unkept' && ['file', 'unkept'].includes(after[file]?.type ?? ''),
  );
  if (lost) refuseIfAny(written, `No copy of ${lost} was kept, and these may be all that is left of it`);
}

/** Takes the changes back on paper, the newest first. It throws unless all of them can be. */
export async function planUndo(changes: Change[], shelf: Shelf, force = false): Promise<Plan> {
  const [now, wanted]: [Entries, Entries] = [{}, {}];
  const [changed, unsure, left]: [string[], string[], string[]] = [[], [], []];
  const undone: Plan['undone'] = [];
  async function current(file: string): Promise<Entry> {
    if (!(file in now)) wanted[file] = now[file] = await shelf.entryAt(file);
    return wanted[file] ?? null;
  }
  for (const change of changes) {
    const states = await statesOf(change, shelf, wanted);
    if (!states) throw new UndoError(`Nothing was undone. ${change.id} made more files than can be kept.`);
    refuseIfLastCopy(change, states);
    for (const [file, old] of Object.entries(states.before)) {
      const entry = await current(file);
      if (old?.type === 'unkept') left.push(file);
      if (old?.type === 'unkept' || isSame(entry, old)) continue;
      if (!isSame(entry, states.after[file])) changed.push(file);
      if (!change.after && !force && !isExpendable(entry, change)) unsure.push(file);
      wanted[file] = old;
    }
    undone.push({ id: change.id, files: Object.keys(states.before).filter((file) => !left.includes(file)) });
  }
  refuseIfAny(changed, 'Changed since');
  const plan = { ...differences(now, wanted), undone, left };
  await checkWhole(plan, shelf);
  if (unsure.length > 0)
    throw new UnsureError(
      `Nothing was undone. A call's end was never seen, so there may be newer work in ${listed(unsure)}.`,
      'See what would change with --dry-run, then add --force. What it replaces is kept.',
    );
  return plan;
}
