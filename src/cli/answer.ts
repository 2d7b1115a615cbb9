import { DEMAND } from '../approval/ask.js';
import { UserError } from '../errors.js';
import { type Answerer, answerRequest, refuseRequest } from '../inbox/answers.js';
import { findCredential } from '../store/credentials.js';
import type { Store } from '../store/store.js';
import { AT_THE_TERMINAL, type CommonOptions, withStore } from './context.js';
import { print } from './output.js';

/** A named approver, if their key is in the environment. */
export async function answererFor(store: Store): Promise<Answerer> {
  const key = process.env.MCP_APPROVAL_PROXY_KEY;
  if (!key) return AT_THE_TERMINAL;
  const name = await findCredential(store, 'approver', key);
  if (name === undefined) throw new UserError("MCP_APPROVAL_PROXY_KEY is not an approver's key.");
  return { by: name, name, demand: DEMAND.person };
}

export function approve(id: string, options: CommonOptions): Promise<void> {
  return withStore(options, async (store) => {
    const status = await answerRequest(store, id, { allow: true }, await answererFor(store));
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
