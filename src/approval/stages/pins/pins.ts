import { canonical, sha256 } from '../../../base/json/digest.js';
import { parseStored } from '../../../base/json/parse.js';
import { type JsonObject, stringify } from '../../../base/json/values.js';
import { visibleLine } from '../../../base/text/visible.js';
import { clock } from '../../../base/time.js';
import { diffOf } from '../../../inbox/card/diff.js';
import { noteChange } from '../../../store/changes.js';
import type { Store } from '../../../store/store.js';
import type { Database, PinRow } from '../../../store/tables.js';
import { currentOf, offeredIn, refusalMark, rowsOfChangedTools } from './pin-rows.js';
import { nameOn } from './shelves.js';

export { acceptChanges, refuseChanges } from './updates.js';

const ROWS_PER_INSERT = 200;

export interface ChangedTool {
  server: string;
  shelf: string;
  tool: string;
  digest: string;
  /** The accepted definition against the new one. */
  diff: string;
  refused?: boolean;
}

/** All that a model reads or a rule may match. Icons and `_meta` change too often to be worth a question. */
function pinned({ name, title, description, inputSchema, outputSchema, annotations }: JsonObject): string {
  return canonical({ name, title, description, inputSchema, outputSchema, annotations });
}

async function changeOf(rows: PinRow[], { server, tool, digest, definition }: PinRow): Promise<ChangedTool> {
  const [accepted] = rows
    .filter((row) => row.server === server && row.tool === tool && row.accepted_at)
    .sort((a, b) => (b.accepted_at ?? 0) - (a.accepted_at ?? 0));
  const [before = '', after = ''] = [accepted?.definition ?? '{}', definition].map(
    (text) => `${stringify(parseStored(text), 2)}\n`,
  );
  return {
    server: nameOn(server),
    shelf: server,
    tool,
    digest,
    diff: (await diffOf(before, after)) ?? after,
  };
}

const pinsOn = (db: Database, shelf: string) => db.selectFrom('pins').selectAll().where('server', '=', shelf);

/** A list counts as news once, or two processes with different versions of a tool would take turns for ever. */
const notedLists = new WeakSet<JsonObject[]>();

/** Pins each definition at first sight, on the shelf `server`. Returns, by tool name, those that differ from every accepted one. */
export async function checkPins(
  store: Store,
  server: string,
  tools: JsonObject[],
): Promise<Map<string, ChangedTool>> {
  const seen = tools.map((listed) => {
    const definition = pinned(listed);
    return {
      name: String(listed.name),
      tool: visibleLine(String(listed.name)),
      definition,
      digest: sha256(definition),
    };
  });
  const missingFrom = (rows: PinRow[]) => {
    const digests = new Set(rows.map(({ digest }) => digest));
    return seen.filter(({ digest }) => !digests.has(digest));
  };
  let rows = await store.read((db) => pinsOn(db, server).execute());
  if (missingFrom(notedLists.has(tools) ? rows : currentOf(rows)).length > 0) {
    rows = await store.change(async (db) => {
      const known = await pinsOn(db, server).execute();
      const names = new Set(known.map(({ tool }) => tool));
      const now = known.reduce((time, { seen_at }) => Math.max(time, seen_at + 1), clock.now());
      for (const { digest } of missingFrom(currentOf(known)).filter(({ tool }) => names.has(tool)))
        await db
          .updateTable('pins')
          .set({ seen_at: now })
          .where('server', '=', server)
          .where('digest', '=', digest)
          .execute();
      const fresh = missingFrom(known).map(({ tool, definition, digest }) => ({
        server,
        tool,
        digest,
        definition,
        accepted_at: names.has(tool) ? null : now,
        seen_at: now,
      }));
      for (let start = 0; start < fresh.length; start += ROWS_PER_INSERT) {
        await db
          .insertInto('pins')
          .values(fresh.slice(start, start + ROWS_PER_INSERT))
          .execute();
      }
      if (known.length > 0) await noteChange(db, 'facts');
      return [...known, ...fresh];
    });
  }
  notedLists.add(tools);
  const changed = new Map<string, ChangedTool>();
  for (const row of rows.filter(({ accepted_at }) => accepted_at === null)) {
    const name = seen.find(({ digest }) => digest === row.digest)?.name;
    if (name !== undefined) changed.set(name, await changeOf(rows, row));
  }
  return changed;
}

/** How the tool that was listed last differs from every accepted one, if it does. */
export async function changeOnShelf(
  store: Store,
  shelf: string,
  name: string,
): Promise<ChangedTool | undefined> {
  const rows = await store.read((db) => pinsOn(db, shelf).where('tool', '=', visibleLine(name)).execute());
  const [changed] = offeredIn(rows);
  return changed && changeOf(rows, changed);
}

export async function isAccepted(store: Store, { shelf, digest }: ChangedTool): Promise<boolean> {
  const row = await store.read((db) => pinsOn(db, shelf).where('digest', '=', digest).executeTakeFirst());
  return typeof row?.accepted_at === 'number';
}

export async function listChanges(store: Store): Promise<ChangedTool[]> {
  const rows = await store.read(rowsOfChangedTools);
  const marks = await store.read((db) => db.selectFrom('marks').select('name').execute());
  const changes: ChangedTool[] = [];
  for (const row of offeredIn(rows))
    changes.push({
      ...(await changeOf(rows, row)),
      refused: marks.some(({ name }) => name === refusalMark(row)),
    });
  return changes;
}

export async function countPins(store: Store): Promise<{ server: string; tools: number }[]> {
  const rows = await store.read((db) =>
    db.selectFrom('pins').select(['server', 'tool']).distinct().orderBy('server').execute(),
  );
  const counts = new Map<string, number>();
  for (const name of rows.map(({ server }) => nameOn(server))) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([server, tools]) => ({ server, tools }));
}

/** The definition that was last seen of each tool, for commands that start no server. */
export async function lastSeenTools(
  store: Store,
): Promise<{ server: string; listed: JsonObject; accepted: boolean }[]> {
  const rows = await store.read((db) => db.selectFrom('pins').selectAll().execute());
  return currentOf(rows)
    .sort((a, b) => a.seen_at - b.seen_at)
    .map(({ server, definition, accepted_at }) => ({
      server: nameOn(server),
      listed: parseStored(definition),
      accepted: accepted_at !== null,
    }));
}
