import { UserError } from '../../base/errors.js';
import { DEMAND } from '../../call/ask.js';
import {
  type Answerer,
  AT_THE_TERMINAL,
  answerRequest,
  refuseRequest,
} from '../../inbox/requests/answers.js';
import { loadRequest } from '../../inbox/requests/request.js';
import { findCredential } from '../../store/credentials.js';
import type { Store } from '../../store/store.js';
import { type CommonOptions, withStore } from './context.js';
import { print } from './output.js';

/** A named approver, if their key is in the environment. */
export async function answererFor(store: Store): Promise<Answerer> {
  const key = process.env.MCP_APPROVAL_PROXY_KEY;
  if (!key) return AT_THE_TERMINAL;
  const name = await findCredential(store, 'approver', key);
  if (name === undefined) throw new UserError("MCP_APPROVAL_PROXY_KEY is not an approver's key.");
  return { by: name, name, demand: DEMAND.person };
}

export function approve(id: string, options: CommonOptions & { revision?: string }): Promise<void> {
  return withStore(options, async (store) => {
    const request = await store.read((db) => loadRequest(db, id));
    if (request?.status === 'open' && request.payload?.edited && !options.revision) {
      throw new UserError(
        `The arguments of request ${id} were edited.`,
        'Look at it with "pending --json", and pass its --revision.',
      );
    }
    const revision = options.revision ? Number(options.revision) : request?.revision;
    const status = await answerRequest(store, id, { allow: true, revision }, await answererFor(store));
    print(
      status === 'open'
        ? `Counted. Request ${id} needs more approvers.`
        : `Allowed ${id}. If your assistant has stopped waiting, tell it to continue.`,
    );
  });
}

export function deny(id: string, options: CommonOptions & { reason?: string }): Promise<void> {
  return withStore(options, async (store) => {
    await refuseRequest(store, id, options.reason, await answererFor(store));
    await store.scrub().catch(() => {});
    print(`Denied ${id}.`);
  });
}
