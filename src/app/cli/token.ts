import { UsageError, UserError } from '../../base/errors.js';
import { plural } from '../../base/text/visible.js';
import { clock } from '../../base/time.js';
import { inboxUrlOf } from '../../inbox/address.js';
import { revokeApprover } from '../../inbox/requests/approvers.js';
import { createCredential, deleteCredentials, listCredentials } from '../../store/credentials.js';
import { type CommonOptions, withStore } from './context.js';
import { localTime, print, printJson, printTable, remark } from './output.js';

interface TokenOptions extends CommonOptions {
  approver?: boolean;
  days?: string;
}

const roleOf = ({ approver }: TokenOptions) => (approver ? 'approver' : 'caller');

export function create(name: string, options: TokenOptions): Promise<void> {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}@._+|:-]{0,99}$/u.test(name))
    throw new UsageError('A name is up to 100 letters, digits and @._+|:-');
  if (options.days !== undefined && !(Number(options.days) > 0 && Number(options.days) < 1e5))
    throw new UsageError(`--days: "${options.days}" is not a number of days.`);
  return withStore(options, async (store, config) => {
    const role = roleOf(options);
    const token = await createCredential(
      store,
      role,
      name,
      options.days ? Math.round(clock.now() + Number(options.days) * 86_400_000) : undefined,
    );
    if (options.json) return printJson({ name, role, token });
    print(token);
    remark(
      `This is the only time that it is shown. ${role === 'approver' ? `${name} signs in with it at ${inboxUrlOf(config.inbox) ?? 'the inbox'}.` : `${name} sends it as a bearer token.`}`,
    );
    if (role === 'caller' && !config.auth?.tokens)
      remark('It takes effect once the config has "auth": { "tokens": true }.');
  });
}

export async function list(options: CommonOptions): Promise<void> {
  const rows = (await withStore(options, listCredentials)).map(({ name, role, created_at, expires_at }) => ({
    name,
    role,
    createdAt: new Date(created_at).toISOString(),
    expiresAt: expires_at === null ? null : new Date(expires_at).toISOString(),
  }));
  if (options.json) return printJson(rows);
  if (rows.length === 0) return print('There are no tokens.');
  printTable([
    ['NAME', 'ROLE', 'CREATED', 'EXPIRES'],
    ...rows.map(({ name, role, createdAt, expiresAt }) => [
      name,
      role,
      localTime(createdAt),
      expiresAt ? localTime(expiresAt) : 'never',
    ]),
  ]);
}

export async function revoke(name: string, options: TokenOptions): Promise<void> {
  const { tokens, grants } = await withStore(options, async (store) =>
    options.approver
      ? revokeApprover(store, name)
      : { tokens: await store.change((db) => deleteCredentials(db, 'caller', name)), grants: 0 },
  );
  if (tokens === 0)
    throw new UserError(
      `There is no ${roleOf(options)} named "${name}".`,
      '"token list" shows them. For an approver, add --approver.',
    );
  print(`Revoked ${plural(tokens, 'token')}${grants > 0 ? ` and ${plural(grants, 'grant')}` : ''}.`);
}
