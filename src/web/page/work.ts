import type { Outcome } from '../../audit/outcomes.js';
import type { EditView, Input, RequestState, RequestView } from '../views.js';

// What the person is working on. Nothing here touches the page, the network or the clock.

/** An input that comes sooner than this after a change was meant for what was there before. */
export const SETTLE_MS = 500;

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
