import type { Store } from '../../store.js';
import type { Database, HistoryRow } from '../../tables.js';
import type { CameTo } from './came-to.js';
import { catchUp } from './catch-up.js';
import { type CallRow, rowsOf } from './rows.js';
import { loadStories, POINTERS } from './story.js';

/** Calls with no conversation of the client's belong together until this long passes with none. */
const QUIET_MS = 30 * 60_000;
/** Of a longer conversation, this many calls are taken together. */
const MAX_CALLS = 5000;
const STRETCH = 250;
const COLUMNS = [
  'seq',
  'time',
  'caller',
  'conversation',
  'project',
  'came_to',
  'state',
  'change_id',
] as const;

export interface Brief extends Pick<HistoryRow, (typeof COLUMNS)[number]> {
  came_to: CameTo;
}

/** One conversation as History's index has it. */
export interface Talk {
  /** The client's own name for it, or else `at-` and its first row in the record. */
  id: string;
  caller: string;
  /** Where it began. */
  folder?: string;
  /** The newest first. */
  calls: Brief[];
  /** It has more calls than are taken together. */
  isCut: boolean;
}

const briefs = (db: Database) => db.selectFrom('history').select(COLUMNS).$narrowType<{ came_to: CameTo }>();

/** The calls that go on from one, in either direction. */
async function onwards(db: Database, from: Brief, order: 'asc' | 'desc'): Promise<Brief[]> {
  const calls = [from];
  for (let last = from; calls.length < MAX_CALLS; ) {
    const next = await briefs(db)
      .where('conversation', '=', from.conversation)
      .where('caller', '=', from.caller)
      .where('seq', order === 'asc' ? '>' : '<', last.seq)
      .orderBy('seq', order)
      .limit(STRETCH)
      .execute();
    for (const call of next) {
      if (!from.conversation && Math.abs(call.time - last.time) >= QUIET_MS) return calls;
      calls.push(call);
      last = call;
    }
    if (next.length < STRETCH) break;
  }
  return calls;
}

/** One caller may work in several projects at once. A call that has no project goes with the one before it. */
function talksIn(calls: Brief[]): Talk[] {
  const oldestFirst = calls.toReversed();
  const byProject = new Map<string, Brief[]>();
  let folder = oldestFirst.find(({ project }) => project)?.project ?? '';
  for (const call of oldestFirst) {
    if (!call.conversation) folder = call.project || folder;
    if (!byProject.get(folder)?.push(call)) byProject.set(folder, [call]);
  }
  return [...byProject].map(([project, own]) => ({
    id: own[0]?.conversation || `at-${own[0]?.seq}`,
    caller: own[0]?.caller ?? '',
    folder: project || undefined,
    calls: own.reverse(),
    isCut: calls.length >= MAX_CALLS,
  }));
}

/** The conversations with the latest calls, the newest first. */
export async function latestTalks(store: Store, count: number): Promise<{ talks: Talk[]; more: boolean }> {
  await catchUp(store);
  const talks: Talk[] = [];
  const taken: Brief[] = [];
  for (let before = Number.MAX_SAFE_INTEGER; ; ) {
    const calls = await store.read(async (db) => {
      let query = briefs(db).where('seq', '<', before);
      for (const { caller, conversation, seq } of taken)
        query = query.where((is) =>
          is.not(
            is.and([
              is('caller', '=', caller),
              is('conversation', '=', conversation),
              is('seq', '>=', conversation ? 0 : seq),
            ]),
          ),
        );
      const newest = await query.orderBy('seq', 'desc').limit(1).executeTakeFirst();
      return newest ? onwards(db, newest, 'desc') : [];
    });
    const [newest, oldest] = [calls[0], calls.at(-1)];
    if (!newest || !oldest || talks.length >= count) {
      talks.sort((a, b) => (b.calls[0]?.seq ?? 0) - (a.calls[0]?.seq ?? 0));
      return { talks, more: newest !== undefined };
    }
    talks.push(...talksIn(calls));
    taken.push(oldest);
    before = newest.seq;
  }
}

export async function findTalk(store: Store, id: string): Promise<Talk | undefined> {
  await catchUp(store);
  const seq = Number(/^at-(\d{1,15})$/.exec(id)?.[1]);
  return store.read(async (db) => {
    const query = seq
      ? briefs(db).where('seq', '=', seq)
      : briefs(db).where('conversation', '=', id.replaceAll('\0', ' ') || ' ');
    const call = await query.orderBy('seq', 'desc').limit(1).executeTakeFirst();
    if (!call) return undefined;
    const calls = [
      ...(await onwards(db, call, 'asc')).slice(1).reverse(),
      ...(await onwards(db, call, 'desc')),
    ];
    return talksIn(calls).find((talk) => talk.calls.includes(call));
  });
}

/** The rows for these calls, the newest first. */
export function rowsFor(store: Store, calls: Brief[]): Promise<CallRow[]> {
  if (calls.length === 0) return Promise.resolve([]);
  const seqs = calls.map(({ seq }) => seq);
  return store.read(async (db) => {
    const pointers = await db
      .selectFrom('history')
      .select(POINTERS)
      .where('seq', 'in', seqs)
      .orderBy('seq', 'desc')
      .execute();
    return rowsOf(db, await loadStories(db, pointers));
  });
}
