import { digest } from '../../../base/json/digest.js';
import { parseStored } from '../../../base/json/parse.js';
import { type JsonObject, mapValues, stringify } from '../../../base/json/values.js';
import { shorten } from '../../../base/text/visible.js';
import { clock } from '../../../base/time.js';
import type { Ask } from '../../../call/ask.js';
import type { Scope, Scoped } from '../../../policy/learning/scope.js';
import { scopeInWords } from '../../../policy/learning/words.js';
import { appendEntry } from '../../../store/audit/chain.js';
import { detailText } from '../../../store/audit/detail.js';
import type { Store } from '../../../store/store.js';
import type { Database, GrantRow } from '../../../store/tables.js';
import { argumentsOf, fromRow, identityOf, keptFormOf, type LiveRequest, type Payload } from '../request.js';
import { newId } from '../requests.js';
import { move } from '../states.js';

/** How far a grant reaches. With neither `argumentsDigest` nor `rules` it is for any arguments. */
export interface Terms {
  demand: number;
  ruleIds: string[];
  argumentsDigest?: string;
  /** The start of those arguments, masked, to tell the grant from others. */
  call?: string;
  rules?: Scope;
}

export interface Grant {
  id: string;
  caller: string;
  server: string;
  tool: string;
  scope: string;
  call?: string;
  grantedBy: string;
  createdAt: string;
  expiresAt: string | null;
}

interface Asked extends Scoped {
  ask: Ask;
  identity?: string;
}

export function exactly(payload: Payload): Pick<Terms, 'argumentsDigest' | 'call'> {
  const args = keptFormOf(payload).arguments;
  const masked = parseStored<{ args: JsonObject }>(detailText({ args })).args;
  const short = mapValues(masked, (value) => (typeof value === 'string' ? shorten(value, 200) : value));
  return {
    argumentsDigest: identityOf(payload) ?? digest(argumentsOf(payload)),
    call: shorten(stringify(short), 600),
  };
}

/** A grant stands in for the ask that it answered, and for no other. */
export async function termsCover(terms: Terms, { ask, identity, ...call }: Asked): Promise<boolean> {
  if (
    !ask.rememberable ||
    ask.demand > terms.demand ||
    !ask.ruleIds.every((id) => terms.ruleIds.includes(id))
  )
    return false;
  if (terms.rules) return (await import('../../../policy/learning/scope.js')).scopeCovers(terms.rules, call);
  return !terms.argumentsDigest || terms.argumentsDigest === (identity ?? digest(call.arguments));
}

function standing(db: Database) {
  return db
    .selectFrom('grants')
    .selectAll()
    .where((is) => is('expires_at', 'is', null).or('expires_at', '>', clock.now()));
}

function toGrant({ id, caller, server, tool, terms, granted_by, created_at, expires_at }: GrantRow): Grant {
  const { argumentsDigest, call, rules } = parseStored<Terms>(terms);
  return {
    id,
    caller,
    server,
    tool,
    scope: rules ? scopeInWords(rules) : argumentsDigest ? 'one exact call' : 'any arguments',
    call,
    grantedBy: granted_by,
    createdAt: new Date(created_at).toISOString(),
    expiresAt: expires_at === null ? null : new Date(expires_at).toISOString(),
  };
}

export async function findGrant(store: Store, target: string, asked: Asked): Promise<Grant | undefined> {
  for (const row of await store.read((db) => standing(db).where('target', '=', target).execute())) {
    if (await termsCover(parseStored(row.terms), asked)) return toGrant(row);
  }
  return undefined;
}

export async function listGrants(store: Store): Promise<Grant[]> {
  return (await store.read((db) => standing(db).orderBy('created_at').execute())).map(toGrant);
}

/** With no `seconds` it stands until it is revoked. */
export async function insertGrant(
  db: Database,
  request: LiveRequest,
  terms: Terms,
  by: string,
  seconds?: number,
): Promise<Grant> {
  const { target, caller, server, tool } = request;
  const now = clock.now();
  const times = { created_at: now, expires_at: seconds === undefined ? null : now + seconds * 1000 };
  const row = {
    id: newId(),
    target,
    caller,
    server,
    tool,
    terms: stringify(terms),
    granted_by: by,
    ...times,
  };
  await db.deleteFrom('grants').where('expires_at', '<', now).execute();
  // The same grant again only lasts longer.
  const same = await standing(db)
    .where('target', '=', target)
    .where('terms', '=', row.terms)
    .where('granted_by', '=', by)
    .executeTakeFirst();
  if (!same)
    return toGrant(await db.insertInto('grants').values(row).returningAll().executeTakeFirstOrThrow());
  const expires_at = same.expires_at && row.expires_at && Math.max(same.expires_at, row.expires_at);
  await db.updateTable('grants').set({ expires_at }).where('id', '=', same.id).execute();
  return toGrant({ ...same, expires_at });
}

/** Also takes back the approvals that the grant gave and no call has used. */
async function deleteGrant(db: Database, id: string, by: string): Promise<boolean> {
  const row = await db.deleteFrom('grants').where('id', '=', id).returningAll().executeTakeFirst();
  if (!row) return false;
  const unused = await db
    .selectFrom('requests')
    .selectAll()
    .where('status', '=', 'approved')
    .where('target', '=', row.target)
    .execute();
  for (const request of unused.map(fromRow).filter(({ answer }) => answer?.grantId === id)) {
    await move(db, request, 'reopen');
  }
  const { caller, server, tool } = row;
  await appendEntry(db, {
    kind: 'admin',
    id,
    caller,
    server,
    tool,
    status: 'revoked',
    detail: { by, reason: 'A grant was revoked.' },
  });
  return true;
}

export async function deleteGrantsOf(db: Database, grantedBy: string, by: string): Promise<number> {
  const rows = await db.selectFrom('grants').select('id').where('granted_by', '=', grantedBy).execute();
  for (const { id } of rows) await deleteGrant(db, id, by);
  return rows.length;
}

export function revokeGrant(store: Store, id: string, by: string): Promise<boolean> {
  return store.change((db) => deleteGrant(db, id, by));
}
