import type { Outcome } from '../../audit/outcomes.js';
import type { EditView, Input, RequestState, RequestView } from '../views.js';

// What the person is working on. Nothing here touches the page, the network or the clock.

/** An input that comes sooner than this after a change was meant for what was there before. */
export const SETTLE_MS = 500;
/** An arrival takes the mark from a card that left this long ago, and clears those that left much longer ago. */
const KEEPS_MARK_MS = 3000;
const KEEPS_PLACE_MS = 30_000;

export type Item = RequestView & RequestState;

export interface Draft {
  /** Every field of the editor, while it is open. */
  edit?: Input[];
  reason: string;
  scope: '' | 'call' | 'narrow' | 'tool' | 'always';
  /** Of the grant. With none, until it is revoked. */
  seconds?: number;
}

export interface Entry {
  item: Item;
  draft: Draft;
  preview?: EditView;
  /** Stands in for the request's status until a later version of it is seen. */
  sent?: { version: string; status: string; edit?: Input[] };
  outcome?: Outcome;
  error?: string;
  arrivedAt: number;
  leftAt?: number;
}

export interface Work {
  /** A request that has left keeps its place, to show how it ended. */
  entries: Entry[];
  /** With none, the next request to come takes the mark. */
  current?: string;
  selection: string[];
  /** When the target of the keys last changed. */
  aimedAt: number;
  /** Rises when the marked card should be brought into view. */
  reveals: number;
  message?: string;
  /** After a key that missed, the next ones were meant for other cards, so none acts until the person goes on. */
  stopped: boolean;
}

export type Action =
  | { type: 'sync'; items: Item[] }
  | { type: 'mark'; id: string }
  | { type: 'move'; step: 1 | -1 }
  | { type: 'select'; ids: string[] }
  | { type: 'draft'; id: string; changes: Partial<Draft> }
  | { type: 'preview'; id: string; of: Input[]; preview: EditView }
  | { type: 'send'; id: string; edit?: Input[] }
  | { type: 'sent'; id: string; status: string }
  | { type: 'fail'; id: string; error: string }
  | { type: 'outcomes'; outcomes: Record<string, Outcome> }
  | { type: 'say' | 'stop'; message: string }
  | { type: 'resume' | 'show' | 'reveal' | 'clear' | 'forget' };

export const NO_WORK: Work = { entries: [], selection: [], aimedAt: 0, reveals: 0, stopped: false };
const NO_DRAFT: Draft = { reason: '', scope: '', seconds: 900 };

export function statusOf({ item, sent, leftAt }: Entry): string {
  if (leftAt !== undefined) return 'left';
  return sent?.version === item.version ? sent.status : item.status;
}

export const isOpen = (entry: Entry) => statusOf(entry) === 'open';
export const canAnswer = (entry: Entry) => isOpen(entry) && !entry.item.objection;
export const isDrafted = ({ draft }: Entry) => Boolean(draft.edit || draft.reason || draft.scope);
export const idsOf = (entries: Entry[]) => entries.map(({ item }) => item.id);
export const markedIn = ({ entries, current }: Work) => entries.find(({ item }) => item.id === current);
export const selectedIn = ({ entries, selection }: Work) =>
  entries.filter(({ item }) => selection.includes(item.id));
/** The narrow grant for the arguments as they stand on the card. */
export const narrowOf = ({ item, draft, preview }: Entry) => ((draft.edit && preview) || item).narrow;

/** A new rule answers every waiting call that it covers as that was sent, whatever its card shows by now. */
export const ruleWouldOverrun = ({ entries }: Work, { item, draft }: Entry) =>
  draft.scope === 'always' &&
  entries.some(
    (other) =>
      other.item.id !== item.id &&
      other.item.server === item.server &&
      other.item.tool === item.tool &&
      ['open', 'sending'].includes(statusOf(other)) &&
      (other.draft.edit || other.draft.reason.trim()),
  );

const needsMe = (entry: Entry) => canAnswer(entry) && !entry.item.quorum?.allowedByYou;

/** The cards that a key answers, or why it answers none. */
export function targetOf(work: Work, allow: boolean, now: number): Entry[] | string {
  const marked = markedIn(work);
  if (!marked) return 'No card is marked.';
  if (!canAnswer(marked))
    return isOpen(marked) ? 'You cannot answer the marked card.' : 'The marked card is not waiting.';
  if (now - work.aimedAt < SETTLE_MS)
    return 'That key came too soon after the mark or the selection changed.';
  const entries = work.selection.length > 0 ? selectedIn(work) : [marked];
  if (!entries.includes(marked)) return 'The marked card is not one of those selected.';
  // In many programs this chord sends what was typed.
  if (allow && entries.some(({ draft }) => draft.reason.trim()))
    return 'A reason is typed, which goes with a denial. Clear it to allow by key.';
  return entries;
}

function change(work: Work, id: string, changes: (entry: Entry) => Partial<Entry>): Work {
  const entries = work.entries.map((entry) =>
    entry.item.id === id ? { ...entry, ...changes(entry) } : entry,
  );
  return { ...work, entries };
}

const markAndReveal = (work: Work, entry?: Entry): Work => ({
  ...work,
  current: entry?.item.id,
  reveals: work.reveals + 1,
});

function beside(
  { entries, current }: Work,
  step: 1 | -1,
  fits: (entry: Entry) => boolean,
): Entry | undefined {
  const inOrder = step === 1 ? entries : entries.toReversed();
  return inOrder.slice(idsOf(inOrder).indexOf(current ?? '') + 1).find(fits);
}

function sync(work: Work, items: Item[], now: number): Work {
  const latest = new Map(items.map((item) => [item.id, item]));
  const known = new Set(idsOf(work.entries));
  const arrivals = items
    .filter(({ id }) => !known.has(id))
    .map((item) => ({ item, draft: NO_DRAFT, arrivedAt: now }));
  const outstays = (entry: Entry, ms: number) => arrivals.length > 0 && now - (entry.leftAt ?? now) > ms;
  const kept = work.entries
    .filter((entry) => !outstays(entry, KEEPS_PLACE_MS))
    .map((entry) => {
      const item = latest.get(entry.item.id);
      return item ? { ...entry, item, leftAt: undefined } : { ...entry, leftAt: entry.leftAt ?? now };
    });
  const entries = [...kept, ...arrivals];
  const changed = idsOf(
    work.entries.filter(
      (entry) => isOpen(entry) && (latest.get(entry.item.id) ?? entry.item).revision !== entry.item.revision,
    ),
  );
  const answerable = new Set(idsOf(entries.filter(canAnswer)));
  const selection = work.selection.filter((id) => answerable.has(id) && !changed.includes(id));
  const next = { ...work, entries, selection };
  if (changed.some((id) => id === work.current || work.selection.includes(id)))
    return { ...next, stopped: true, message: 'A card that you had marked or selected has changed.' };
  const marked = markedIn(work);
  const first = (!marked || outstays(marked, KEEPS_MARK_MS)) && entries.find(needsMe);
  return first ? markAndReveal(next, first) : next;
}

function step(work: Work, action: Action, now: number): Work {
  switch (action.type) {
    case 'sync':
      return sync(work, action.items, now);
    case 'mark':
      return { ...work, current: action.id };
    case 'move': {
      const next = beside(work, action.step, isOpen);
      const message = next ? undefined : 'No more cards wait that way.';
      return markAndReveal({ ...work, message }, next ?? markedIn(work));
    }
    case 'select': {
      const fit = work.entries.filter((entry) => canAnswer(entry) && now - entry.arrivedAt >= SETTLE_MS);
      const selection = idsOf(fit).filter((id) => action.ids.includes(id));
      const message =
        selection.length < action.ids.length ? 'A card that has only just come was not selected.' : undefined;
      return { ...work, selection, message: message ?? work.message };
    }
    case 'draft':
      return change(work, action.id, ({ draft, preview }) => {
        const next = { ...draft, ...action.changes };
        // The rule on offer was learned from the call as it came.
        if (next.edit && next.scope === 'always') next.scope = '';
        return { draft: next, preview: next.edit && preview, error: undefined };
      });
    case 'preview':
      return change(work, action.id, ({ draft }) =>
        draft.edit === action.of ? { preview: action.preview } : {},
      );
    case 'send':
      return {
        ...change(work, action.id, ({ item }) => ({
          sent: { version: item.version, status: 'sending', edit: action.edit },
          error: undefined,
        })),
        selection: work.selection.filter((id) => id !== action.id),
      };
    case 'sent': {
      const next = change(work, action.id, ({ sent }) => ({
        sent: sent && { ...sent, status: action.status === 'open' ? 'sending' : action.status },
        draft: NO_DRAFT,
        preview: undefined,
      }));
      if (work.current !== action.id) return next;
      return markAndReveal(next, beside(next, 1, needsMe) ?? beside(next, -1, needsMe));
    }
    case 'fail':
      return change(work, action.id, () => ({ sent: undefined, error: action.error }));
    case 'outcomes':
      return Object.entries(action.outcomes).reduce(
        (next, [id, outcome]) => change(next, id, () => ({ outcome })),
        work,
      );
    case 'say':
      return work.stopped ? work : { ...work, message: action.message };
    case 'stop':
      return { ...work, message: action.message, stopped: true };
    case 'resume':
      return { ...work, message: undefined, stopped: false };
    case 'show':
      return { ...work, aimedAt: now };
    case 'reveal':
      return markAndReveal(work, markedIn(work));
    case 'clear': {
      const next = { ...work, entries: work.entries.filter(({ leftAt }) => leftAt === undefined) };
      return markAndReveal(next, markedIn(next) ?? next.entries.find(needsMe));
    }
    case 'forget':
      return NO_WORK;
  }
}

export function reduce(work: Work, action: Action, now: number): Work {
  const next = step(work, action, now);
  const sameAim = next.current === work.current && next.selection.join() === work.selection.join();
  return sameAim ? next : { ...next, aimedAt: now };
}
