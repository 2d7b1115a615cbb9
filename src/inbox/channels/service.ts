import { messageOf } from '../../base/errors.js';
import { digest } from '../../base/json/digest.js';
import type { JsonObject } from '../../base/json/values.js';
import { maskSecrets } from '../../base/text/secrets.js';
import { clock } from '../../base/time.js';
import { DEMAND } from '../../call/ask.js';
import type { ToolDefinition } from '../../call/tool.js';
import type { Answerer } from '../requests/answers.js';
import type { Channel, Showing, Waiting } from '../requests/channel.js';
import type { ServiceAnswer } from './webhook-wire.js';

export const THE_SERVICE: Answerer = { by: 'the approval service', demand: DEMAND.nobody };

/** A service answers the request as it was first sent, so its answer is void after any change or withdrawal. */
export const AS_FIRST_SENT = 1;
const RETRY_SECONDS = [1, 3, 9, 27, 81];

interface Posted {
  id: string;
  caller?: string;
  tool: ToolDefinition;
  arguments: JsonObject;
  reason: string;
  expiresAt?: string;
  callbackUrl?: string;
}

/** The user's own approval service, which is asked with a signed POST. */
export class Service {
  readonly id: string;
  readonly #url: string;
  readonly #secret: string;

  constructor(url: string, secret: string) {
    this.id = digest([url, secret]);
    this.#url = url;
    this.#secret = secret;
  }

  /** There is no answer when the service will call back. */
  async post({ id, caller, tool, arguments: args, reason, expiresAt, callbackUrl }: Posted) {
    const call = maskSecrets({ caller, server: tool.server, tool: tool.name, arguments: args, reason });
    const { post } = await import('./webhook-wire.js');
    return post(this.#url, this.#secret, id, {
      type: 'approval.requested',
      timestamp: new Date(clock.now()).toISOString(),
      data: { requestId: id, ...call, expiresAt, callbackUrl },
    });
  }

  async readCallback(id: string, body: string, headers: Record<string, string>): Promise<ServiceAnswer> {
    return (await import('./webhook-wire.js')).readCallback(this.#secret, id, body, headers);
  }

  /** Posts a request once in each process that meets it, so that one cut off by a restart is taken up again. */
  channelFor(call: Omit<Posted, 'id'>): Channel {
    return {
      by: THE_SERVICE.by,
      id: this.id,
      present: async (request) => (request.isNew ? this.#try(call, request) : 'taken'),
    };
  }

  /** After a failure a person is told, while the tries go on. */
  async #try(call: Omit<Posted, 'id'>, request: Waiting, tries = 0): Promise<Showing> {
    const { id, expiresAt, inboxUrl } = request;
    try {
      const answer = await this.post({
        ...call,
        id,
        expiresAt,
        callbackUrl: inboxUrl && `${inboxUrl}/callback/${id}`,
      });
      if (answer) await request.answer({ allow: answer.status === 'approved', reason: answer.reason });
      return 'taken';
    } catch (error) {
      request.warn(`The approval service did not decide request ${id}: ${messageOf(error)}`);
      const { Unreached } = await import('./webhook-wire.js');
      const seconds = error instanceof Unreached && RETRY_SECONDS[tries];
      const again = async () =>
        (await request.isOpen().catch(() => false)) && this.#try(call, request, tries + 1);
      if (seconds) clock.after(seconds * 1000 * (0.75 + Math.random() / 2), again, { ref: false });
      return 'unseen';
    }
  }
}
