import { asObject, type JsonObject } from '../../base/json/values.js';
import { clock, settlesWithin } from '../../base/time.js';
import type { ClientInfo } from '../rpc/exchange.js';
import { hasCode } from '../rpc/messages.js';
import { LIST_CHANGES } from '../rpc/protocol.js';
import type { Connection } from './connection.js';
import { modernRequest } from './eras.js';

const REOPEN_MS = 1000;
const ACKNOWLEDGE_MS = 2000;

/** The one `subscriptions/listen` on which a modern server tells of changes. */
export class Listening {
  #current?: AbortController;
  #acknowledged?: () => void;

  constructor(
    private readonly connection: Connection,
    private readonly client: ClientInfo,
    private readonly capabilities: JsonObject,
    /** Called when news may have been missed. */
    private readonly onGap: () => void,
  ) {}

  acknowledge(): void {
    this.#acknowledged?.();
  }

  /** Replaces the subscription. The old one ends only once the new one stands. */
  async open(uris: string[], failures = 0): Promise<void> {
    const lists = Object.entries(LIST_CHANGES).filter(
      ([list]) => asObject(this.capabilities[list]).listChanged,
    );
    const notifications = {
      ...Object.fromEntries(lists.map(([, field]) => [field, true])),
      ...(uris.length > 0 && { resourceSubscriptions: uris }),
    };
    const previous = this.#current;
    const current = new AbortController();
    this.#current = current;
    if (Object.keys(notifications).length === 0 || this.connection.ended) return previous?.abort();

    const { params, headers } = modernRequest('subscriptions/listen', { notifications }, this.client);
    const acknowledged = new Promise<void>((resolve) => {
      this.#acknowledged = resolve;
    });
    const openedAt = clock.now();
    const ended = this.connection
      .request('subscriptions/listen', params, { headers, signal: current.signal })
      .catch((error) => error);
    ended.then((outcome) => {
      if (hasCode(outcome, 'unknownMethod') || hasCode(outcome, 'invalidParams')) return;
      const streak = clock.now() - openedAt > 10_000 ? 0 : failures;
      const reopen = () => this.#current === current && this.open(uris, streak + 1);
      setTimeout(reopen, Math.min(REOPEN_MS * 2 ** streak, 30_000)).unref();
    });
    if (failures > 0) acknowledged.then(this.onGap);
    await settlesWithin(Promise.race([acknowledged, ended]), ACKNOWLEDGE_MS);
    previous?.abort();
  }
}
