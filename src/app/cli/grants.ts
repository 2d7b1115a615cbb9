import { UserError } from '../../base/errors.js';
import { AT_THE_TERMINAL } from '../../inbox/requests/answers.js';
import { listGrants, revokeGrant } from '../../inbox/requests/grants/grants.js';
import { type CommonOptions, withStore } from './context.js';
import { localTime, print, printJson, printTable } from './output.js';

export async function grants(options: CommonOptions): Promise<void> {
  const all = await withStore(options, listGrants);
  if (options.json) return printJson(all);
  if (all.length === 0) return print('Nothing is remembered.');
  printTable([
    ['ID', 'CALLER', 'TOOL', 'BY', 'UNTIL', 'FOR'],
    ...all.map(({ id, caller, server, tool, scope, call, grantedBy, expiresAt }) => [
      id,
      caller,
      `${server}/${tool}`,
      grantedBy,
      expiresAt ? localTime(expiresAt) : 'revoked',
      call ? `${scope}: ${call}` : scope,
    ]),
  ]);
}

export async function revoke(id: string, options: CommonOptions): Promise<void> {
  if (!(await withStore(options, (store) => revokeGrant(store, id, AT_THE_TERMINAL.by)))) {
    throw new UserError(`There is no grant ${id}.`, '"grants" lists them.');
  }
  print(`Revoked ${id}.`);
}
