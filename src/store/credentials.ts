import { randomBytes } from 'node:crypto';
import { sha256 } from '../base/json/digest.js';
import { clock } from '../base/time.js';
import { noteAdmin } from './audit/chain.js';
import type { Store } from './store.js';
import type { Database, Tables } from './tables.js';

type Role = Tables['credentials']['role'];

/** The prefixes let a scanner, and the proxy's own masking, recognise a leaked one. */
const PREFIX = { caller: 'mapc_', approver: 'mapa_' };

function record(db: Database, status: string, role: Role, name: string): Promise<void> {
  return noteAdmin(db, status, `A key of the ${role} ${name} was ${status}.`);
}

/** Only a hash is kept. The secret is random, so a slow hash would add nothing. */
export async function createCredential(
  store: Store,
  role: Role,
  name: string,
  expiresAt?: number,
): Promise<string> {
  const secret = PREFIX[role] + randomBytes(32).toString('base64url');
  await store.write(async (db) => {
    await db
      .insertInto('credentials')
      .values({ hash: sha256(secret), name, role, created_at: clock.now(), expires_at: expiresAt ?? null })
      .execute();
    await record(db, 'created', role, name);
  });
  return secret;
}

export async function findCredential(store: Store, role: Role, secret: string): Promise<string | undefined> {
  const row = await store.read((db) =>
    db.selectFrom('credentials').selectAll().where('hash', '=', sha256(secret)).executeTakeFirst(),
  );
  return row?.role === role && (row.expires_at ?? Number.POSITIVE_INFINITY) > clock.now()
    ? row.name
    : undefined;
}

export function listCredentials(store: Store) {
  return store.read((db) =>
    db
      .selectFrom('credentials')
      .select(['name', 'role', 'created_at', 'expires_at'])
      .orderBy('role')
      .orderBy('name')
      .execute(),
  );
}

export async function deleteCredentials(db: Database, role: Role, name: string): Promise<number> {
  const rows = await db
    .deleteFrom('credentials')
    .where('role', '=', role)
    .where('name', '=', name)
    .returning('name')
    .execute();
  if (rows.length > 0) await record(db, 'revoked', role, name);
  return rows.length;
}
