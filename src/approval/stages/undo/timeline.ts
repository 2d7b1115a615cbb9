import { type Change, isComparedIn, isNamedIn, type States, startOf, type Watch } from './change.js';
import { Copier } from './copier.js';
import { digestOf, type Entries, type Entry, isSame } from './entry.js';
import type { Shelf } from './shelf.js';
import { statesOfOpen } from './states.js';

/** What became of one file in one call, or in several that ran at the same time. */
export interface Step {
  changes: Change[];
  before: Entry;
  after: Entry;
  isUnsure: boolean;
  /** Set where the step is known to have ended before its call did. */
  end?: number;
}

export type Standing = 'undone' | 'partly undone' | '';

/** A change with no noted end covers no span, since what it may have done is cut off where a later one begins. */
const endOf = (change: Change) => change.end ?? startOf(change);
const startOfStep = ({ changes }: Step) => Math.min(...changes.map(startOf));
const endOfStep = ({ changes, end }: Step) => end ?? Math.max(...changes.map(endOf));
const overlap = (a: Step, b: Step) => startOfStep(a) < endOfStep(b) && startOfStep(b) < endOfStep(a);
const isUndo = ({ changes }: Step) => changes.some(({ undoes }) => undoes);

/** A comparison also sees what other calls did meanwhile. What those did to a file that they named is theirs alone. */
function ownPartOf(file: string, step: Step, all: Step[]): Step[] {
  const isCompared = ({ changes }: Step) => changes.some((change) => isComparedIn(change, file));
  const named = isCompared(step) ? all.filter((other) => !isCompared(other) && overlap(step, other)) : [];
  const [first] = named;
  if (!first || named.some(({ before }, at) => at > 0 && !isSame(before, named[at - 1]?.after)))
    return [step];
  const states = [first.before, ...named.map(({ after }) => after)];
  const last = states.findLastIndex((state) => isSame(state, step.after));
  if (states.slice(0, last + 1).some((state) => isSame(state, step.before))) return [];
  const isEarlier = last >= 0 && startOfStep(step) < startOfStep(first);
  return [isEarlier ? { ...step, after: first.before, end: startOfStep(first) } : step];
}

/** One file's steps, the oldest first, with those that overlap made one. */
function joined(file: string, all: Step[]): Step[] {
  const steps: Step[] = [];
  for (const step of all.flatMap((one) => ownPartOf(file, one, all))) {
    const last = steps.at(-1);
    if (!last || isUndo(last) || isUndo(step) || startOfStep(step) >= endOfStep(last)) steps.push(step);
    else {
      const isLater = step.isUnsure || (!last.isUnsure && endOfStep(step) > endOfStep(last));
      const isUnsure = isSame(last.after, step.after)
        ? last.isUnsure && step.isUnsure
        : (isLater ? step : last).isUnsure;
      steps[steps.length - 1] = {
        changes: [...last.changes, ...step.changes],
        before: last.before,
        after: isLater ? step.after : last.after,
        isUnsure,
        end: Math.max(endOfStep(last), endOfStep(step)),
      };
    }
  }
  return steps;
}

/** What is noted of a change. A call that the client asked about has nothing until it is seen to have run. */
function notedOf(change: Change): States | undefined {
  return change.after ? { ...change, after: change.after } : change.watch?.known;
}

/** A call can write just after another has begun. Where that one's comparison found its very text, it is still its work. */
function withLateWrites(later: Entries, compared: Entries, { roots, texts }: Watch): Entries {
  const own = Object.entries(compared).filter(
    ([file, entry]) => isNamedIn(roots, file) && texts.includes(digestOf(entry) ?? ''),
  );
  return { ...later, ...Object.fromEntries(own) };
}

/** All that calls and undos have done, file by file. */
export class Timeline {
  /** For each file, the newest first. */
  readonly steps = new Map<string, Step[]>();
  readonly #files = new Map<string, string[]>();
  /** For each change and each of its files, the undo that has taken it back. */
  readonly #undone = new Map<string, Map<string, Change>>();

  /** Of the calls that have not ended, those that `looksAt` picks are compared with what is there now. */
  static async read(shelf: Shelf, looksAt: (change: Change) => boolean = () => true): Promise<Timeline> {
    const changes = (await shelf.changes())
      .filter(({ watch }) => !watch?.isAsked)
      .sort((a, b) => startOf(b) - startOf(a));
    const states = new Map<string, States>();
    // For each file, what the next call to change it found there, and what it left if it was compared.
    const [later, compared]: [Entries, Entries] = [{}, {}];
    for (const change of changes) {
      const { watch } = change;
      const found =
        watch && !watch.isOver && looksAt(change)
          ? await statesOfOpen(change, watch, new Copier(shelf), withLateWrites(later, compared, watch))
          : notedOf(change);
      if (found) states.set(change.id, found);
      for (const [file, entry] of Object.entries(found?.before ?? {})) {
        later[file] = entry;
        compared[file] = (isComparedIn(change, file) && found?.after[file]) || null;
      }
    }
    return new Timeline(changes, states);
  }

  constructor(
    /** The newest first. */
    readonly changes: Change[],
    readonly states: Map<string, States>,
  ) {
    for (const change of changes.toReversed()) {
      const { before = {}, after = {}, unsure } = states.get(change.id) ?? {};
      const doubted = new Set(unsure);
      for (const [file, old] of Object.entries(before)) {
        const steps = this.steps.get(file) ?? [];
        steps.push({
          changes: [change],
          before: old,
          after: after[file] ?? null,
          isUnsure: doubted.has(file),
        });
        this.steps.set(file, steps);
      }
    }
    for (const [file, all] of this.steps) {
      const steps = joined(file, all).reverse();
      this.steps.set(file, steps);
      for (const { id } of steps.flatMap((step) => step.changes)) {
        if (!this.#files.has(id)) this.#files.set(id, []);
        this.#files.get(id)?.push(file);
      }
    }
    for (const change of changes) if (!change.isUnfinished) this.#noteUndone(change);
  }

  /** What an undo took back stands again where that undo was itself undone. So the newest must be noted first. */
  #noteUndone(undo: Change): void {
    for (const id of undo.undoes ?? []) {
      const undone = this.#undone.get(id) ?? new Map<string, Change>();
      for (const file of undo.undid?.[id] ?? this.filesOf(id))
        if (!this.undoOf(undo.id, file) && !undone.has(file)) undone.set(file, undo);
      this.#undone.set(id, undone);
    }
  }

  find(id: string): Change | undefined {
    return this.changes.find((change) => change.id === id);
  }

  filesOf(id: string): string[] {
    return this.#files.get(id) ?? [];
  }

  undoOf(id: string, file: string): Change | undefined {
    return this.#undone.get(id)?.get(file);
  }

  /** The newest undo that holds some of a change back. */
  lastUndoOf(id: string): Change | undefined {
    const undos = new Set(this.#undone.get(id)?.values());
    return this.changes.find((change) => undos.has(change));
  }

  standingOf(id: string): Standing {
    const files = this.filesOf(id);
    const undone = files.filter((file) => this.undoOf(id, file)).length;
    return undone === 0 ? '' : undone < files.length ? 'partly undone' : 'undone';
  }

  /** For each file, the steps of these changes, the newest first. Those that are undone count only with `evenUndone`. */
  stepsOf(changes: Change[], evenUndone = false): Map<string, Step[]> {
    const chosen = new Set(changes);
    const found = new Map<string, Step[]>();
    for (const file of new Set(changes.flatMap(({ id }) => this.filesOf(id)))) {
      const steps = this.steps
        .get(file)
        ?.filter((step) =>
          step.changes.some((one) => chosen.has(one) && (evenUndone || !this.undoOf(one.id, file))),
        );
      if (steps?.length) found.set(file, steps);
    }
    return found;
  }

  /** These changes, with all that changed a file at the same time as one of them. The newest first. */
  together(changes: Change[]): Change[] {
    const all = new Set(changes);
    for (const change of all)
      for (const steps of this.stepsOf([change]).values())
        for (const other of steps.flatMap((step) => step.changes)) all.add(other);
    return this.changes.filter((change) => all.has(change));
  }

  /** From before the first of these changes to after the last. */
  netOf(changes: Change[], evenUndone = false): States {
    const net = { before: {} as Entries, after: {} as Entries, unsure: [] as string[] };
    for (const [file, steps] of this.stepsOf(changes, evenUndone)) {
      const [before, after] = [steps.at(-1)?.before ?? null, steps[0]?.after ?? null];
      if (isSame(before, after)) continue;
      [net.before[file], net.after[file]] = [before, after];
      const hasBreak = steps.some((step, at) => at > 0 && !isSame(step.after, steps[at - 1]?.before));
      if (hasBreak || steps.some(({ isUnsure }) => isUnsure)) net.unsure.push(file);
    }
    return net;
  }
}
