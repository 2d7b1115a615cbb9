import type { JsonObject } from '../../../base/json/values.js';
import type { Database, HistoryRow } from '../../tables.js';
import { type Entry, toEntry } from '../history.js';
import type { CallState } from './states.js';

/** The rows of the record that tell of one call, with all its retries. */
export interface Story {
  requestId?: string;
  first: Entry;
  /** The latest answer to its request. */
  answer?: Entry;
  /** The decision that let it run, or else the latest. */
  decision?: Entry;
  /** The latest of what came after: an outcome, a paused run's next decision, or its request's lapse. */
  end?: Entry;
}

export interface Standing {
  state: CallState;
  /** Who decided. Words that fit after "denied by". */
  by?: string;
  reason?: string;
  failure?: string;
}

const OUTCOMES: Record<string, CallState> = {
  ok: 'ran',
  error: 'failed',
  failed: 'failed',
  cancelled: 'cancelled',
  input_required: 'paused',
};

/** An undo's two rows tell of it as a decision and an outcome tell of a call. */
export function asOfCall(entry: Entry): Entry {
  if (entry.kind !== 'admin') return entry;
  if (entry.status === 'undoing') return { ...entry, kind: 'decision', status: 'approved' };
  return entry.status === 'undone' ? { ...entry, kind: 'outcome', status: 'ok', reason: undefined } : entry;
}

export const requestOf = (entry: Entry) => (entry.kind === 'answer' ? entry.id : entry.requestId);

const later = (known: Entry | undefined, entry: Entry) => (known && known.seq > entry.seq ? known : entry);

/** An entry may be added again, or after later ones. */
export function addTo(story: Story, entry: Entry): void {
  const { decision } = story;
  if (entry.seq < story.first.seq) story.first = entry;
  if (entry.kind === 'answer' && entry.status !== 'expired' && entry.status !== 'outdated')
    story.answer = later(story.answer, entry);
  else if (entry.kind !== 'decision') story.end = later(story.end, entry);
  else if (decision?.status !== 'approved')
    story.decision = entry.status === 'approved' ? entry : later(decision, entry);
  else if (entry.id === decision.id && entry.seq > decision.seq) story.end = later(story.end, entry);
}

function refusal({ verdict, by, reason }: Entry, otherwise: CallState): Standing {
  return { state: verdict === 'deny' ? 'refused' : otherwise, by, reason };
}

/** How the call stands as far as the record tells. */
export function standingOf({ first, answer, decision, end }: Story): Standing {
  const allowed = answer?.status === 'approved' ? { by: answer.by, reason: answer.reason } : undefined;
  if (decision?.status === 'approved') {
    if (end?.status === 'denied') return refusal(end, 'cancelled');
    const reason = decision.opinion?.shadow ? undefined : decision.opinion?.reason;
    return {
      state: OUTCOMES[end?.status ?? ''] ?? 'running',
      by: decision.by,
      reason,
      ...allowed,
      failure: end?.reason,
    };
  }
  if (answer?.status === 'denied') {
    const wasLate = first.status === 'pending' && first.seq < answer.seq;
    // Only an answer by the rules leaves open whether a person gave it.
    const state = answer.person === undefined ? 'refused' : wasLate ? 'deniedLate' : 'denied';
    return { state, by: answer.by, reason: answer.reason };
  }
  if (end?.status === 'outdated') return { state: 'stopped', by: end.by, reason: end.reason };
  if (decision?.status === 'denied' && decision.seq > (answer?.seq ?? 0))
    return refusal(decision, allowed ? 'stopped' : 'denied');
  if (end || decision?.status === 'expired') return { state: 'lapsed', ...allowed };
  return { state: allowed ? 'approved' : 'waiting', ...allowed };
}

export function argumentsIn({ first, answer, decision }: Story): { sent: JsonObject; edited?: JsonObject } {
  const { edited } = (decision?.status === 'approved' ? decision : answer) ?? first;
  return { sent: first.arguments ?? {}, edited };
}

/** The grant that decided the call, or that was made from it. */
export function grantIdOf({ answer, decision }: Story): string | undefined {
  return answer?.grant?.id ?? /^grant (\w+)$/.exec((answer ?? decision)?.by ?? '')?.[1];
}

export const POINTERS = ['seq', 'request_id', 'answer_seq', 'decision_seq', 'end_seq'] as const;
type Pointers = Pick<HistoryRow, (typeof POINTERS)[number]>;

const seqsOf = (row: Pointers) => [row.seq, row.answer_seq, row.decision_seq, row.end_seq];

/** One whose start was pruned is left out. */
export async function loadStories(db: Database, rows: Pointers[]): Promise<Story[]> {
  if (rows.length === 0) return [];
  const found = await db
    .selectFrom('audit')
    .selectAll()
    .where('seq', 'in', [...new Set(rows.flatMap(seqsOf))])
    .execute();
  const entries = new Map<number | null, Entry>(found.map((row) => [row.seq, asOfCall(toEntry(row))]));
  return rows.flatMap((row) => {
    const [first, answer, decision, end] = seqsOf(row).map((seq) => entries.get(seq));
    return first ? { requestId: row.request_id ?? undefined, first, answer, decision, end } : [];
  });
}
