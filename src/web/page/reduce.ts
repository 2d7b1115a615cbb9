import { plural } from '../../base/text/visible.js';
import type { Outcome } from '../../store/audit/outcomes.js';
import type { Input } from '../views.js';
import {
  canAnswer,
  type Draft,
  type Entry,
  type Item,
  idsOf,
  isCurrent,
  isOpen,
  isSeen,
  markedIn,
  type Preview,
  type Work,
} from './work.js';

// How each action changes the work. The time is passed in, so nothing here touches the clock.

/** An arrival takes the mark from a card that left this long ago, and clears those that left much longer ago. */
const KEEPS_MARK_MS = 3000;
const KEEPS_PLACE_MS = 30_000;

export type Action =
  | { type: 'sync'; items: Item[] }
  | { type: 'mark'; id: string }
  | { type: 'move'; step: 1 | -1 }
  | { type: 'select' | 'seen'; ids: string[] }
  | { type: 'draft'; id: string; changes: Partial<Draft> }
  | { type: 'preview'; id: string; preview: Preview }
  | { type: 'send'; id: string; edit?: Input[] }
  | { type: 'sent'; id: string; status: string }
  | { type: 'fail'; id: string; error: string }
  | { type: 'outcomes'; outcomes: Record<string, Outcome> }
  | { type: 'say' | 'stop'; message: string }
  | { type: 'resume' | 'show' | 'reveal' | 'selectSeen' | 'clear' | 'forget' };

export const NO_WORK: Work = { entries: [], selection: [], aimedAt: 0, reveals: 0, stopped: false };
const NO_DRAFT: Draft = { reason: '', scope: '', seconds: 900 };

const needsMe = (entry: Entry) => canAnswer(entry) && !entry.item.quorum?.allowedByYou;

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
  const arrivals = items.filter(({ id }) => !known.has(id)).map((item) => ({ item, draft: NO_DRAFT }));
  const outstays = (entry: Entry, ms: number) => arrivals.length > 0 && now - (entry.leftAt ?? now) > ms;
  const kept = work.entries
    .filter((entry) => !outstays(entry, KEEPS_PLACE_MS))
    .map((entry) => {
      const item = latest.get(entry.item.id);
      if (!item) return { ...entry, leftAt: entry.leftAt ?? now };
      // A request also stays open when the answer counted, and others have yet to give theirs.
      return {
        ...entry,
        item,
        leftAt: undefined,
        askedAgain: entry.askedAgain && !item.quorum?.allowedByYou,
      };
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

function selectSeen(work: Work): Work {
  const open = work.entries.filter(canAnswer);
  const chosen = open.filter((entry) => isSeen(entry) || work.selection.includes(entry.item.id));
  const unseen = open.length - chosen.length;
  const message =
    unseen > 0 ? `This leaves out ${plural(unseen, 'card')} that you have not seen.` : undefined;
  return { ...work, selection: idsOf(chosen), message };
}

function afterAnswer(work: Work, id: string, status: string): Work {
  const next = change(work, id, ({ item, sent }) => ({
    sent: sent && { ...sent, status: status === 'open' ? 'sending' : status },
    // While the card is the one that was answered, its votes are those from before the edit.
    askedAgain:
      status === 'open' && !!sent?.edit && (sent.version === item.version || !item.quorum?.allowedByYou),
    draft: NO_DRAFT,
    preview: undefined,
  }));
  const marked = markedIn(next);
  if (marked?.item.id !== id) return next;
  return markAndReveal(
    next,
    marked.askedAgain ? marked : (beside(next, 1, needsMe) ?? beside(next, -1, needsMe)),
  );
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
    case 'select':
      return {
        ...work,
        selection: idsOf(work.entries.filter(canAnswer)).filter((id) => action.ids.includes(id)),
      };
    case 'selectSeen':
      return selectSeen(work);
    case 'seen':
      return action.ids.reduce((next, id) => change(next, id, ({ item }) => ({ seen: item.version })), work);
    case 'draft':
      return change(work, action.id, ({ draft, preview }) => {
        const next = { ...draft, ...action.changes };
        // The rule on offer was learned from the call as it came.
        if (next.edit && next.scope === 'always') next.scope = '';
        return { draft: next, preview: next.edit && preview, error: undefined };
      });
    case 'preview':
      return change(work, action.id, (entry) =>
        isCurrent(entry, action.preview) ? { preview: action.preview } : {},
      );
    case 'send':
      return {
        ...change(work, action.id, ({ item }) => ({
          sent: { version: item.version, status: 'sending', edit: action.edit },
          askedAgain: false,
          error: undefined,
        })),
        selection: work.selection.filter((id) => id !== action.id),
      };
    case 'sent':
      return afterAnswer(work, action.id, action.status);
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

const aimOf = (work: Work) => [work.current, markedIn(work)?.item.version, ...work.selection].join();

export function reduce(work: Work, action: Action, now: number): Work {
  const next = step(work, action, now);
  return aimOf(next) === aimOf(work) ? next : { ...next, aimedAt: now };
}
