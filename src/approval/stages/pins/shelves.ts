// Servers that share a name keep their pins apart, each on a shelf: `db`, then `db*2`. No server's name holds a `*`.

import { existsSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../../../base/json/digest.js';
import { clock } from '../../../base/time.js';
import type { ServerSpec } from '../../../call/server.js';
import type { Store } from '../../../store/store.js';
import type { Database } from '../../../store/tables.js';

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

async function newShelf(db: Database, server: string): Promise<string> {
  const taken = new Set((await signsOn(db, server)).map(({ shelf }) => shelf)).size;
  return taken === 0 ? server : `${server}*${taken + 1}`;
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
    const shelf = found.find(Boolean) ?? (await newShelf(db, server));
    for (const sign of signs.filter((_, index) => !found[index]))
      await db.insertInto('pin_signs').values({ server, sign, shelf, time: clock.now() }).execute();
    return shelf;
  });
}
