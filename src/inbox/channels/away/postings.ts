import { clock } from '../../../base/time.js';
import type { Store } from '../../../store/store.js';
import type { PostingRow } from '../../../store/tables.js';
import { type Answerer, objection, tryToAnswer } from '../../requests/answers.js';
import { isLive, type LiveRequest, loadRequest } from '../../requests/request.js';
import type { Requests } from '../../requests/requests.js';
import { move } from '../../requests/states.js';
import { type Message, type Messenger, newKey, Rejected } from './messenger.js';
import { statusOf, wordingOf } from './wording.js';

function messageFor(
  { id, title, text, allow_key, deny_key }: PostingRow,
  status: string,
  isOpen = true,
): Message {
  const keys = { allowKey: allow_key ?? undefined, denyKey: deny_key ?? undefined };
  return { id, title, text, status, ...(isOpen && keys) };
}

export function postingsOf(store: Store, channel: string): Promise<PostingRow[]> {
  return store.read((db) => db.selectFrom('postings').selectAll().where('channel', '=', channel).execute());
}

/** One channel's messages, each about one revision of one request. A row goes once its message says how it ended. */
export class Postings {
  readonly #store: Store;

  constructor(
    private readonly channel: string,
    private readonly messenger: Messenger,
    private readonly requests: Requests,
  ) {
    this.#store = requests.store;
  }

  /** The row comes first, so that the buttons work even if this process dies before it hears back. */
  async add(request: LiveRequest): Promise<PostingRow | undefined> {
    const { title, text, mayAllow, mayDeny } = await wordingOf(request, this.messenger);
    const row = {
      id: newKey(),
      channel: this.channel,
      request_id: request.id,
      revision: request.revision,
      title,
      text,
      allow_key: mayAllow ? newKey() : null,
      deny_key: mayDeny ? newKey() : null,
      ...{ ref: null, status: '', created_at: clock.now() },
    };
    return this.#store.write((db) =>
      db
        .insertInto('postings')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .returningAll()
        .executeTakeFirst(),
    );
  }

  /** Sends the message, or brings it up to date. Once sent, its request stays open for `openSeconds` at least. */
  async sync(row: PostingRow, openSeconds: number): Promise<void> {
    const { status, isOpen } = statusOf(await this.requests.find(row.request_id), row.revision);
    if (isOpen && row.ref === null) return this.#send(row, status, openSeconds);
    if (isOpen && status === row.status) return;
    await this.messenger.update(row.ref, messageFor(row, status, isOpen)).catch((error) => {
      // Someone may have deleted the message, which must not hold up the others.
      if (!(error instanceof Rejected) || error.retrySeconds !== undefined) throw error;
    });
    await this.#store.write(async (db) => {
      if (isOpen) await db.updateTable('postings').set({ status }).where('id', '=', row.id).execute();
      else await db.deleteFrom('postings').where('id', '=', row.id).execute();
    });
  }

  async #send(row: PostingRow, status: string, openSeconds: number): Promise<void> {
    const ref = await this.messenger.post(messageFor(row, status));
    await this.#store.change(async (db) => {
      await db.updateTable('postings').set({ ref, status }).where('id', '=', row.id).execute();
      const request = await loadRequest(db, row.request_id);
      const expires_at = clock.now() + Math.round(openSeconds * 1000);
      if (isLive(request) && request.status === 'open' && request.expires_at < expires_at)
        await move(db, request, 'prolong', { expires_at });
    });
  }

  /** A key counts only while its request is open at that revision, so it cannot be used twice. */
  readonly press = async (key: string, answerer: Answerer): Promise<string | undefined> => {
    const rows = await postingsOf(this.#store, this.channel);
    const row = rows.find(({ allow_key, deny_key }) => key === allow_key || key === deny_key);
    const request = row && (await this.requests.find(row.request_id));
    if (!row || !isLive(request) || !statusOf(request, row.revision).isOpen)
      return 'This request no longer waits for that answer.';
    const refusal = objection(request, answerer);
    if (refusal) return refusal;
    const answer = { allow: key === row.allow_key, revision: row.revision };
    const counted = await tryToAnswer(this.#store, request.id, answer, answerer);
    this.requests.scrubSoon();
    return counted ? undefined : 'You have answered already, or someone else was first.';
  };
}
