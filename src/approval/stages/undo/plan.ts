import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { digest } from '../../../base/json/digest.js';
import { LIMITS } from '../../../effects/footprint/limits.js';
import { entryAt, isWithin } from '../../../effects/project.js';
import { type Change, differences, only, type States } from './change.js';
import { projectsOf } from './choice.js';
import { Copier } from './copier.js';
import { digestOf, type Entries, type Entry, isFolder, isSame, MOVED_IN } from './entry.js';
import type { Shelf } from './shelf.js';
import type { Step, Timeline } from './timeline.js';

/** What to undo. */
export interface Wish {
  ids: string[];
  /** Files of any other project stay. */
  project?: string;
  /** Files and folders that stay. */
  except?: string[];
  /** All, or some, of the files that may hold somebody else's work go back too. */
  force?: boolean | string[];
}

/** Why a file stays as it is. What `blocks` needs the user's word before the rest goes, and what `loses` is a failure. */
export const REASONS = {
  newer: { blocks: true, words: 'Changed since' },
  unsure: { blocks: true, words: "It may hold somebody else's work, as the call did not have it to itself" },
  unkept: { loses: true, words: 'No copy of it was kept' },
  gone: { loses: true, words: 'Its copy is no longer kept' },
  large: { loses: true, words: 'No copy can be kept of what is there now, so it would be lost' },
  last: { loses: true, words: 'It may be all that is left of a file that is not put back' },
  chosen: { words: 'You left it out' },
  elsewhere: { words: 'It is in another project' },
  holds: { words: 'Changed since, as it holds newer files' },
} as const;

export interface Left {
  path: string;
  reason: keyof typeof REASONS;
  /** The later call that changed it, if one did. */
  later?: string;
}

export interface Plan extends States {
  /** The newest first, with those that must be undone along with the ones asked for. */
  changes: Change[];
  /** The files of each change that are taken back, also those that end as they are now. */
  undid: Record<string, string[]>;
  /** Both states of all those files. */
  all: States;
  left: Left[];
  /** The undo that was cut short, and that this plan finishes. */
  finishes?: Change;
  /** Differs for any other plan. */
  stamp: string;
}

export const whyLeft = ({ path: file, reason }: Left, { after }: Plan) =>
  `${REASONS[reason].words}${file in after ? ' (only the calls after that are undone in it)' : ''}`;

export const isBlocked = ({ left }: Plan) => left.some(({ reason }) => 'blocks' in REASONS[reason]);

/** Takes changes back on paper, file by file. */
class Planner {
  readonly now: Entries = {};
  readonly wanted: Entries = {};
  readonly taken = new Map<string, Step[]>();
  readonly left = new Map<string, Left>();
  readonly #reader: Copier;

  constructor(
    private readonly shelf: Shelf,
    private readonly steps: Map<string, Step[]>,
  ) {
    this.#reader = new Copier(shelf);
  }

  /** False if it stayed already. */
  leave(file: string, reason: Left['reason']): boolean {
    const wasToChange = !isSame(this.now[file], this.wanted[file]);
    this.wanted[file] = this.now[file] ?? null;
    // A folder that stays for its files is no longer the call's doing.
    if (reason !== 'holds') this.taken.delete(file);
    this.left.set(file, { path: file, reason });
    return wasToChange;
  }

  /** Goes back through a file's steps for as long as each left what the next one found. */
  async walk(file: string, isForced: boolean, isFinishing: boolean): Promise<void> {
    const taken: Step[] = [];
    let entry = await this.#reader.entryAt(file);
    this.now[file] = entry;
    for (const step of this.steps.get(file) ?? []) {
      const { before, after, isUnsure } = step;
      const isHalfWay =
        isFinishing && (entry ? isFolder(entry) && isFolder(before) : isFolder(before) !== isFolder(after));
      let reason: Left['reason'] | undefined;
      if (isSame(entry, before)) reason = undefined;
      else if (isSame(before, MOVED_IN)) reason = 'last';
      else if (before?.type === 'unkept') reason = 'unkept';
      else if (!isSame(entry, after) && !isHalfWay) reason = 'newer';
      else if (isUnsure && !isForced) reason = 'unsure';
      if (reason) {
        this.left.set(file, { path: file, reason });
        break;
      }
      taken.push(step);
      entry = before;
    }
    this.wanted[file] = entry;
    this.taken.set(file, taken);
  }

  #changing(): string[] {
    return Object.keys(differences(this.now, this.wanted).before).sort();
  }

  /** Nothing goes without a copy, and nothing comes without one. */
  async checkCopies(): Promise<void> {
    for (const file of this.#changing()) {
      const wanted = this.wanted[file];
      if (this.now[file]?.type === 'unkept') this.leave(file, 'large');
      else if (wanted?.type === 'file' && !(await this.shelf.copyOf(wanted.digest))) this.leave(file, 'gone');
    }
  }

  /** A call that removed something may have moved or packed it into the files that it wrote. */
  async #keepLastCopies(): Promise<boolean> {
    const [lossy, removed] = [new Set<Change>(), new Set<string>()];
    for (const { path: file, reason } of this.left.values())
      for (const step of this.steps.get(file) ?? []) {
        const { before, after, changes } = step;
        const isNamedLoss = changes.some(({ unkept }) => unkept?.includes(file));
        if (this.taken.get(file)?.includes(step) || !before || isFolder(before) || (after && !isNamedLoss))
          continue;
        if (reason === 'unkept' || reason === 'gone') for (const change of changes) lossy.add(change);
        if (before.type === 'file') for (const { id } of changes) removed.add(id + before.digest);
      }
    for (const change of new Set([...this.steps.values()].flat().flatMap(({ changes }) => changes)))
      for (const file of change.unkept ?? [])
        if (!this.steps.has(file) && (await this.#reader.entryAt(file))?.type !== 'unkept') lossy.add(change);
    // What was too large to keep does not fit in a small file that was only overwritten.
    const mayHoldLoss = (file: string, { before }: Step) =>
      !before || (entryAt(file)?.size ?? 0) > LIMITS.ignoredBytes;
    const mayBeLast = (file: string, step: Step) => {
      const digest = digestOf(step.after);
      return (
        digest &&
        step.changes.some(
          (change) => (lossy.has(change) && mayHoldLoss(file, step)) || removed.has(change.id + digest),
        )
      );
    };
    const last = this.#changing().filter((file) =>
      this.taken.get(file)?.some((step) => mayBeLast(file, step)),
    );
    for (const file of last) this.leave(file, 'last');
    return last.length > 0;
  }

  /** Each path needs its folder, and a folder goes only when it is empty. */
  async #checkFolders(drafts: string): Promise<boolean> {
    let hasLeft = false;
    for (const file of this.#changing()) {
      const folder = path.dirname(file);
      const parent: Entry | undefined =
        folder in this.wanted ? this.wanted[folder] : await this.#reader.entryAt(folder);
      const reason = this.left.get(folder)?.reason ?? 'newer';
      if (this.wanted[file] && !isFolder(parent)) hasLeft = this.leave(file, reason) || hasLeft;
    }
    for (const file of this.#changing().reverse()) {
      if (!isFolder(this.now[file]) || isFolder(this.wanted[file])) continue;
      const names = (await readdir(file)).filter((name) => name !== drafts);
      if (names.some((name) => this.wanted[path.join(file, name)] !== null))
        hasLeft = this.leave(file, this.wanted[file] ? 'newer' : 'holds') || hasLeft;
    }
    return hasLeft;
  }

  /** What stays can make more stay. */
  async settle(drafts: string): Promise<void> {
    while ((await this.#keepLastCopies()) || (await this.#checkFolders(drafts)));
  }
}

export const draftNameOf = (undo?: Pick<Change, 'id'>) => `.undo-${undo?.id}`;

/** What is left to do of an undo, as steps to take back. */
function stepsToFinish(undo: Change): Map<string, Step[]> {
  const stepOf = (file: string) => ({
    changes: [undo],
    before: undo.after?.[file] ?? null,
    after: undo.before[file] ?? null,
    isUnsure: false,
  });
  return new Map(Object.keys(undo.before).map((file) => [file, [stepOf(file)]]));
}

function undidIn({ taken }: Planner, finishes?: Change): Plan['undid'] {
  const undid: Plan['undid'] = {};
  const add = (id: string, file: string) => {
    undid[id] ??= [];
    undid[id].push(file);
  };
  for (const [id, files] of Object.entries(finishes?.undid ?? {}))
    for (const file of files) if (taken.get(file)?.length) add(id, file);
  if (!finishes)
    for (const [file, steps] of taken)
      for (const { id } of steps.flatMap(({ changes }) => changes)) add(id, file);
  return undid;
}

/** It changes nothing. If an undo of one of these calls was cut short, the plan is to finish that first. */
export async function planUndo(wish: Wish, timeline: Timeline, shelf: Shelf): Promise<Plan> {
  const { ids, project, except = [], force = false } = wish;
  const asked = timeline.together(timeline.changes.filter(({ id }) => ids.includes(id)));
  const finishes = timeline.changes.find(
    (undo) => undo.isUnfinished && asked.some(({ id }) => id === undo.id || undo.undoes?.includes(id)),
  );
  const changes = finishes ? timeline.changes.filter(({ id }) => finishes.undoes?.includes(id)) : asked;
  const steps = finishes ? stepsToFinish(finishes) : timeline.stepsOf(changes);
  const planner = new Planner(shelf, steps);
  const projectOf = projectsOf();
  for (const [file, [newest]] of steps) {
    const isForced = Array.isArray(force) ? force.includes(file) : force;
    await planner.walk(file, isForced, finishes !== undefined);
    const home = project && !finishes && projectOf(file, newest?.changes[0]);
    if (except.some((place) => isWithin(place, file))) planner.leave(file, 'chosen');
    else if (home && home !== project) planner.leave(file, 'elsewhere');
  }
  await planner.checkCopies();
  await planner.settle(draftNameOf(finishes));

  // That a folder stays with the files that stay in it needs no word.
  const holders = new Set([...planner.left.keys()].map((file) => path.dirname(file)));
  const left = [...planner.left.values()]
    .filter((one) => one.reason !== 'holds' || !holders.has(one.path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  for (const one of left.filter(({ reason }) => reason === 'newer')) {
    const calls = timeline.steps.get(one.path)?.flatMap((step) => step.changes) ?? [];
    const later = calls.slice(
      0,
      calls.findLastIndex((call) => changes.includes(call)),
    );
    one.later = later.find(
      (call) => !call.undoes && !changes.includes(call) && !timeline.undoOf(call.id, one.path),
    )?.id;
  }
  const states = differences(planner.now, planner.wanted);
  const undid = undidIn(planner, finishes);
  const all = only({ before: planner.now, after: planner.wanted }, [
    ...Object.keys(states.after),
    ...Object.values(undid).flat(),
  ]);
  return { ...states, changes, all, undid, left, finishes, stamp: digest([states, undid, left]) };
}
