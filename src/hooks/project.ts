import { digest } from '../base/json/digest.js';
import { clock } from '../base/time.js';
import type { Store } from '../store/store.js';

const KEEP_MS = 30 * 24 * 3600_000;

export interface Conversation {
  caller: string;
  conversation: string;
}

export const conversationKey = ({ caller, conversation }: Conversation) => digest([caller, conversation]);

/** The folder in which the conversation began. It is this one if the conversation is new. */
export function noteProject(store: Store, conversation: Conversation, folder: string): Promise<string> {
  const now = clock.now();
  const expiry = { expires_at: now + KEEP_MS };
  return store.write(async (db) => {
    await db.deleteFrom('hook_projects').where('expires_at', '<=', now).execute();
    const row = await db
      .insertInto('hook_projects')
      .values({ conversation: conversationKey(conversation), caller: conversation.caller, folder, ...expiry })
      .onConflict((conflict) => conflict.column('conversation').doUpdateSet(expiry))
      .returning('folder')
      .executeTakeFirstOrThrow();
    return row.folder;
  });
}

/** When each client last ran a hook, on a prompt or before a tool. */
export async function lastRuns(store: Store): Promise<Map<string, number>> {
  const rows = await store.read((db) =>
    db
      .selectFrom('hook_projects')
      .select(({ fn }) => ['caller', fn.max('expires_at').as('latest')])
      .groupBy('caller')
      .execute(),
  );
  return new Map(rows.map(({ caller, latest }) => [caller, Number(latest) - KEEP_MS]));
}
