import { randomBytes } from 'node:crypto';
import { sha256 } from '../base/json/digest.js';
import { parseStored } from '../base/json/parse.js';
import { stringify } from '../base/json/values.js';
import { clock } from '../base/time.js';
import type { Store } from './store.js';

/** Makes a random name for `payload` that is good for one use, with the same `binding`, in any process. */
export async function issueHandle(
  store: Store,
  binding: string,
  payload: unknown,
  seconds: number,
): Promise<string> {
  const handle = randomBytes(24).toString('base64url');
  const now = clock.now();
  const row = {
    id: sha256(handle),
    binding,
    payload: stringify(payload),
    expires_at: now + Math.round(seconds * 1000),
  };
  await store.write(async (db) => {
    await db.deleteFrom('handles').where('expires_at', '<', now).execute();
    await db.insertInto('handles').values(row).execute();
  });
  return handle;
}

export async function redeemHandle<Payload>(
  store: Store,
  handle: string,
  binding: string,
): Promise<Payload | undefined> {
  const row = await store.write((db) =>
    db
      .deleteFrom('handles')
      .where('id', '=', sha256(handle))
      .where('binding', '=', binding)
      .returningAll()
      .executeTakeFirst(),
  );
  return row && row.expires_at > clock.now() ? parseStored<Payload>(row.payload) : undefined;
}
