import { stringify } from '../../base/json/values.js';
import type { Database, RequestRow, RequestStatus } from '../../store/tables.js';
import type { InboxRequest, Payload, StoredAnswer } from './request.js';

type Changes = Partial<
  Pick<RequestRow, 'votes' | 'redraws' | 'judged_at' | 'judge' | 'is_limited' | 'expires_at'>
> & {
  payload?: Payload | null;
  answer?: StoredAnswer | null;
};

interface Move {
  from: RequestStatus[];
  /** It keeps its status unless this is set. */
  to?: RequestStatus;
  /** No call can join it any more, and its arguments are dropped. */
  closes?: boolean;
  /** What the approver sees changes, which voids answers to what they saw before. */
  revises?: boolean;
}

/** All that can happen to a request once it is open. */
const MOVES = {
  revise: { from: ['open'], revises: true },
  second: { from: ['open'] },
  redraw: { from: ['open'] },
  prolong: { from: ['open'] },
  approve: { from: ['open'], to: 'approved' },
  deny: { from: ['open', 'approved'], to: 'denied' },
  reopen: { from: ['open', 'approved'], to: 'open', revises: true },
  spend: { from: ['approved'], to: 'spent', closes: true },
  /** Its call ran with no need of an answer. */
  overtake: { from: ['open'], to: 'spent', closes: true },
  /** A call has heard the refusal, or none may any more. */
  retire: { from: ['denied'], closes: true },
  expire: { from: ['open', 'approved'], to: 'expired', closes: true },
} satisfies Record<string, Move>;

/** The only way in which a request changes. It runs under the store's write lock. */
export async function move(
  db: Database,
  { id, revision }: InboxRequest,
  name: keyof typeof MOVES,
  { payload, answer, ...changes }: Changes = {},
): Promise<void> {
  const { from, to, closes, revises }: Move = MOVES[name];
  const moved = await db
    .updateTable('requests')
    .set({
      ...changes,
      status: to,
      payload: payload && stringify(payload),
      answer: to === 'open' ? null : answer && stringify(answer),
      // It may hold an edit that its card has not been judged for.
      ...(to === 'open' && { judged_at: 0 }),
      ...(revises && { revision: revision + 1 }),
      ...(closes && { live_key: null, payload: null }),
    })
    .where('id', '=', id)
    .where('status', 'in', from)
    .returning('id')
    .executeTakeFirst();
  if (!moved) throw new Error(`request ${id} is not ${from.join(' or ')}, so it cannot ${name}`);
}
