import { digest } from '../../../base/json/digest.js';
import { shorten, visibleLine } from '../../../base/text/visible.js';
import { clock } from '../../../base/time.js';
import { appendEntry } from '../../../store/audit/chain.js';
import { noteChange } from '../../../store/changes.js';
import type { Store } from '../../../store/store.js';
import type { Database } from '../../../store/tables.js';
import { runWrittenOut } from '../../../store/written-out.js';
import { type Fact, type Facts, LABEL, MAX_DIGESTS, type Party } from './facts.js';

const QUIET_MS = 30 * 60_000;
/** A client can take up its own conversation again days later, with all that it had read. */
const RESUMABLE_MS = 30 * 24 * 3600_000;
/** A busy conversation is noted as alive only this often, and so lasts this much longer. */
const TOUCH_EVERY_MS = 20_000;
const ROWS_AT_ONCE = 500;

/** What clients call themselves over MCP, where that is not the name of their hook. */
const CLIENTS: Record<string, string> = {
  'codex-mcp-client': 'codex',
  'gemini-cli-mcp-client': 'gemini',
  'github-copilot-developer': 'copilot',
  'cursor-vscode': 'cursor',
};

const clientOf = ({ caller = '' }: Party) =>
  visibleLine(Object.hasOwn(CLIENTS, caller) ? (CLIENTS[caller] ?? '') : caller);
const idOf = (party: Party) => digest([clientOf(party), party.conversation ?? '']).slice(0, 12);

/**
 * The conversations that a call may belong to. A wrapped server is not told the client's conversation, so its calls
 * may be of any that is active, and the client's own calls may follow any of theirs.
 */
function candidates(party: Party): { sql: string; values: unknown[] } {
  const now = clock.now();
  const live = 'select id from conversations where expires_at > $1';
  return party.conversation
    ? { sql: `${live} and id in ($2, $3)`, values: [now, idOf(party), idOf({ caller: party.caller })] }
    : {
        sql: `${live} and client = $2 and last_at > $3`,
        values: [now, clientOf(party), now - QUIET_MS - TOUCH_EVERY_MS],
      };
}

async function oldestFacts(db: Database, party: Party, names: string[]): Promise<Fact[]> {
  const { sql, values } = candidates(party);
  const places = names.map((_, index) => `$${values.length + index + 1}`);
  const rows = await runWrittenOut<Fact>(
    db,
    `select name, source, time from conversation_facts where conversation in (${sql}) and name in (${places}) order by time desc`,
    [...values, ...names],
  );
  return [...new Map(rows.map((row) => [row.name, row])).values()];
}

async function readersOf(db: Database, party: Party): Promise<{ id: string }[]> {
  const { sql, values } = candidates(party);
  return runWrittenOut(db, sql, values);
}

async function drop(db: Database, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await db.deleteFrom('conversation_facts').where('conversation', 'in', ids).execute();
  await db.deleteFrom('conversations').where('id', 'in', ids).execute();
}

/** Resolves to how many digests the conversation has. */
async function touch(db: Database, party: Party): Promise<number> {
  const now = clock.now();
  const over = db.selectFrom('conversations').select('id').where('expires_at', '<=', now).limit(ROWS_AT_ONCE);
  const ended = await over.execute();
  const isOver = await over.where('id', '=', idOf(party)).execute();
  await drop(
    db,
    [...ended, ...isOver].map(({ id }) => id),
  );
  const times = {
    last_at: now,
    expires_at: now + TOUCH_EVERY_MS + (party.conversation ? RESUMABLE_MS : QUIET_MS),
  };
  const { digests } = await db
    .insertInto('conversations')
    .values({ id: idOf(party), client: clientOf(party), digests: 0, ...times })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(times))
    .returning('digests')
    .executeTakeFirstOrThrow();
  return digests;
}

async function insert(db: Database, conversation: string, names: string[], source: string): Promise<number> {
  let added = 0;
  for (let at = 0; at < names.length; at += ROWS_AT_ONCE) {
    const rows = names
      .slice(at, at + ROWS_AT_ONCE)
      .map((name) => ({ conversation, name, source, time: clock.now() }));
    const insertion = db.insertInto('conversation_facts').values(rows);
    added += (
      await insertion
        .onConflict((conflict) => conflict.doNothing())
        .returning('time')
        .execute()
    ).length;
  }
  return added;
}

/** Conversations in the store, which hooks and all wrapped servers of a client share. */
export class StoredFacts implements Facts {
  readonly #touched = new Map<string, number>();
  readonly #aboutToFind = new Map<string, Promise<Fact[]>>();

  constructor(private readonly store: Store) {}

  /** Calls that come in one turn of the event loop ask the same, and share a query that has not begun yet. */
  find(party: Party, names: string[]): Promise<Fact[]> {
    const key = JSON.stringify([party.caller, party.conversation, names]);
    const finding =
      this.#aboutToFind.get(key) ??
      new Promise(setImmediate).then(() => {
        this.#aboutToFind.delete(key);
        return this.store.read((db) => oldestFacts(db, party, names));
      });
    this.#aboutToFind.set(key, finding);
    return finding;
  }

  async add(party: Party, names: string[], source: string): Promise<void> {
    const key = `${party.conversation} ${party.caller}`;
    if (names.length === 0 && Math.abs(clock.now() - (this.#touched.get(key) ?? 0)) < TOUCH_EVERY_MS) return;
    const labels = names.filter((name) => name.startsWith(LABEL));
    const words = shorten(visibleLine(source), 300);
    await this.store[labels.length > 0 ? 'change' : 'write'](async (db) => {
      const id = idOf(party);
      const before = await touch(db, party);
      const digests = names
        .filter((name) => !labels.includes(name))
        .slice(0, Math.max(0, MAX_DIGESTS - before));
      const added = await insert(db, id, digests, words);
      if (added > 0)
        await db
          .updateTable('conversations')
          .set({ digests: before + added })
          .where('id', '=', id)
          .execute();
      // Each conversation that may have read it keeps the label for its own lifetime.
      const readers = labels.length === 0 || party.conversation ? [{ id }] : await readersOf(db, party);
      for (const reader of readers)
        if ((await insert(db, reader.id, labels, words)) > 0) await noteChange(db, 'facts');
    });
    if (this.#touched.size > 1000) this.#touched.clear();
    this.#touched.set(key, clock.now());
  }
}

export interface Labelled {
  id: string;
  caller: string;
  labels: { label: string; source: string; time: string }[];
}

/** The conversations that have a label, the most recently active first. */
export async function listLabelled(store: Store): Promise<Labelled[]> {
  const rows = await store.read((db) =>
    db
      .selectFrom('conversations')
      .innerJoin('conversation_facts', 'conversation', 'id')
      .select(['id', 'client', 'name', 'source', 'time'])
      .where('expires_at', '>', clock.now())
      .where('name', 'in', [`${LABEL}untrusted`, `${LABEL}secret`])
      .orderBy('last_at', 'desc')
      .orderBy('time')
      .limit(200)
      .execute(),
  );
  const listed = new Map<string, Labelled>();
  for (const { id, client, name, source, time } of rows) {
    const entry = listed.get(id) ?? { id, caller: client, labels: [] };
    entry.labels.push({ label: name.slice(LABEL.length), source, time: new Date(time).toISOString() });
    listed.set(id, entry);
  }
  return [...listed.values()];
}

/** Ends the conversation with that id, those of that caller, or with neither all. Resolves to how many. */
export function forget(store: Store, which: string | undefined, by: string): Promise<number> {
  return store.change(async (db) => {
    const all = await db.selectFrom('conversations').select(['id', 'client']).execute();
    const ended = all.filter(
      ({ id, client }) => !which || which === id || clientOf({ caller: which }) === client,
    );
    for (const { id, client } of ended) {
      await drop(db, [id]);
      const detail = { by, reason: 'A conversation was forgotten.' };
      await appendEntry(db, {
        kind: 'admin',
        id,
        caller: client,
        server: '',
        tool: '',
        status: 'forgotten',
        detail,
      });
    }
    await noteChange(db, 'facts');
    return ended.length;
  });
}
