// Servers that share a name keep their pins apart, each on a shelf: `db`, then `db*2`. No server's name holds a `*`.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { ServerSpec } from '../config/servers.js';
import { digest } from '../json/digest.js';
import { FIRST_WRITE } from '../store/fence.js';
import type { Store } from '../store/store.js';
import type { Database } from '../store/tables.js';

/** Marks a name that had pins before they were kept apart. Its `time` is when the first server took them over. */
const INHERITED = 'inherited';
const VERSION = /(?:@|==)(?:[\^~]?v?\d[\w.+-]*|latest|next|sha256:\w+)$|:(?:v?\d+\.[\w.-]+|latest)$/;

export const nameOn = (shelf: string) => shelf.replace(/\*\d+$/, '');

/** What is started, whichever version of it. */
function launchOf({ id, target }: ServerSpec): string[] {
  if ('url' in target) return [target.url.replace(/[?#].*/s, '')];
  if (!('command' in target)) return [id];
  return [target.command, ...target.args].map((word) => {
    const file = path.resolve(target.cwd, word);
    return /\.[a-z]+$/i.test(word) && existsSync(file) ? file : word.replace(VERSION, '');
  });
}

const signsOn = (db: Database, server: string) =>
  db.selectFrom('pin_signs').selectAll().where('server', '=', server).execute();

async function openShelf(db: Database, server: string): Promise<string> {
  const known = await signsOn(db, server);
  const accepted = await db
    .selectFrom('pins')
    .selectAll()
    .where('server', '=', server)
    .where('accepted_at', 'is not', null)
    .execute();
  if (known.length === 0) {
    const time = accepted.reduce((last, row) => Math.max(last, row.accepted_at ?? 0), 0);
    if (time > 0)
      await db.insertInto('pin_signs').values({ server, sign: INHERITED, shelf: server, time }).execute();
    return server;
  }
  const shelf = `${server}*${new Set(known.map((row) => row.shelf)).size + 1}`;
  // Nothing says whose those pins were, so every server of the name is held to them.
  const until = known.find(({ sign }) => sign === INHERITED)?.time ?? 0;
  for (const row of accepted.filter(({ accepted_at }) => (accepted_at ?? 0) <= until))
    await db
      .insertInto('pins')
      .values({ ...row, server: shelf, ...FIRST_WRITE })
      .execute();
  return shelf;
}

/** A server is the one seen before if it is set down in the same place, or else if it is started in the same way. */
export async function shelfOf(store: Store, spec: ServerSpec): Promise<string> {
  const { name: server, place = [] } = spec;
  const signs = [digest(['place', place]), digest(['launch', launchOf(spec)])];
  const shelvesIn = async (db: Database) => {
    const rows = await signsOn(db, server);
    return signs.map((sign) => rows.find((row) => row.sign === sign)?.shelf);
  };
  const [byPlace, byLaunch] = await store.read(shelvesIn);
  if (byPlace && byLaunch) return byPlace;
  return store.write(async (db) => {
    const found = await shelvesIn(db);
    const shelf = found.find(Boolean) ?? (await openShelf(db, server));
    for (const sign of signs.filter((_, index) => !found[index]))
      await db.insertInto('pin_signs').values({ server, sign, shelf, time: Date.now() }).execute();
    return shelf;
  });
}
