import { inline } from '../base/edit/append.js';
import { adviceOf } from '../base/errors.js';
import { appendEntry } from '../store/audit/chain.js';
import type { Store } from '../store/store.js';
import { AnswerError, type Answerer, answerRequest } from './requests/answers.js';
import { keyHolders } from './requests/approvers.js';
import type { LiveRequest } from './requests/request.js';

/** Writes rules into a config file. */
export type AddRules = (file: string, rules: object[]) => Promise<void>;

/** The rules that "always allow" would add, one a line. Where a team shares the rules, they are not one person's to change. */
export async function alwaysOffer(store: Store, { payload }: LiveRequest): Promise<string | undefined> {
  const { lesson, config, ask } = payload;
  if (!lesson || !config || !ask.rememberable || store.isShared) return undefined;
  return (await keyHolders(store)).length > 0 ? undefined : lesson.map(inline).join('\n');
}

/** Allows the call, and writes the rules into the config that asked. `shown` is the offer as the person saw it. */
export async function allowAlways(
  store: Store,
  addRules: AddRules,
  request: LiveRequest,
  shown: string,
  answerer: Answerer,
) {
  const { id, revision, caller, server, tool, payload } = request;
  if (shown !== (await alwaysOffer(store, request)))
    throw new AnswerError('Nothing was allowed, as that rule is not on offer. Look at the request again.');
  const status = await answerRequest(store, id, { allow: true, revision }, answerer);
  await addRules(payload.config ?? '', payload.lesson ?? []).catch((error) => {
    throw new AnswerError(`It was allowed this once, but the rule could not be added. ${adviceOf(error)}`);
  });
  const detail = { by: answerer.by, reason: `Added to the rules: ${shown}` };
  await store.change((db) =>
    appendEntry(db, { kind: 'admin', id, caller, server, tool, status: 'learned', detail }),
  );
  return status;
}
