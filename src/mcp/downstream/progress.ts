import type { JsonObject } from '../../base/json/values.js';
import { notification } from '../rpc/messages.js';
import { metaOf } from '../rpc/protocol.js';
import type { Outlet } from './outlet.js';

/** One request's progress. It must always rise, so a server's count starts above that of the hold. */
export class Progress {
  readonly #token: unknown;
  #held = 0;

  constructor(
    params: JsonObject | undefined,
    private readonly outlet: Outlet,
    private readonly cancelled: AbortSignal,
  ) {
    this.#token = metaOf(params).progressToken;
  }

  stillWaiting(message: string): void {
    this.#send({ progress: this.#held++, message });
  }

  forward(params: JsonObject): void {
    const raised = (name: string) =>
      typeof params[name] === 'number' && { [name]: params[name] + this.#held };
    this.#send({ ...params, ...raised('progress'), ...raised('total') });
  }

  #send(params: JsonObject): void {
    if (this.#token !== undefined && !this.cancelled.aborted)
      this.outlet.send(notification('notifications/progress', { ...params, progressToken: this.#token }));
  }
}
