import { setTimeout } from 'node:timers/promises';
import type { ServiceAnswer } from '../../channels/webhook-wire.js';
import { messageOf } from '../../errors.js';
import { digest } from '../../json/digest.js';
import { maskSecrets } from '../../text/secrets.js';
import type { ApprovalRequest } from '../call.js';
import { type Decision, denied } from '../decision.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';

const RETRY_SECONDS = [1, 3, 9, 27, 81];

/** Asks the user's own service with a signed POST. The request waits in the inbox meanwhile. */
export class WebhookApproval extends ApprovalStrategy {
  /** @internal */
  override readonly label = 'the approval service';
  /** @internal Names the service in a request, so that no other service's signature can answer it. */
  readonly serviceId: string;
  readonly #url: string;
  readonly #secret: string;

  /** `secret` is a Standard Webhooks secret: `whsec_` and at least 24 bytes in base64. */
  constructor({ url, secret, ...options }: StrategyOptions & { url: string; secret: string }) {
    super(options);
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
      throw new TypeError('"url" is not an http or https address.');
    if (!/^(?:whsec_)?(?:[A-Za-z\d+/]{4}){8,}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/.test(secret)) {
      throw new TypeError(
        '"secret" must be whsec_ and at least 24 random bytes in base64, as from: openssl rand -base64 32',
      );
    }
    this.#url = url;
    this.#secret = secret;
    this.serviceId = digest([url, secret]);
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const { host } = request;
    if (!host) {
      const answer = await this.#post(request, { id: request.id });
      return answer ?? denied('The service will answer later, which needs the inbox of createProxy().');
    }
    return host.waitInInbox(request, {
      service: this.serviceId,
      onOpened: async (opened) => {
        const { Unreached } = await import('../../channels/webhook-wire.js');
        for (const wait of [...RETRY_SECONDS, undefined]) {
          try {
            const answer = await this.#post(request, opened);
            return answer && (await opened.answer(answer.status === 'approved', answer.reason));
          } catch (error) {
            opened.leaveToPerson(
              `The approval service did not decide request ${opened.id}: ${messageOf(error)}`,
            );
            if (!(error instanceof Unreached) || wait === undefined) return;
            await setTimeout(wait * 1000 * (0.75 + Math.random() / 2), undefined, { ref: false });
            if (!(await opened.isOpen())) return;
          }
        }
      },
    });
  }

  async #post(
    request: ApprovalRequest,
    { id, expiresAt, callbackUrl }: { id: string; expiresAt?: number; callbackUrl?: string },
  ) {
    const { caller, tool, reason } = request;
    const data = {
      requestId: id,
      ...maskSecrets({ caller, server: tool.server, tool: tool.name, arguments: request.arguments, reason }),
      expiresAt: expiresAt && new Date(expiresAt).toISOString(),
      callbackUrl,
    };
    const { post } = await import('../../channels/webhook-wire.js');
    return post(this.#url, this.#secret, id, {
      type: 'approval.requested',
      timestamp: new Date().toISOString(),
      data,
    });
  }

  /** @internal */
  async readCallback(id: string, body: string, headers: Record<string, string>): Promise<ServiceAnswer> {
    return (await import('../../channels/webhook-wire.js')).readCallback(this.#secret, id, body, headers);
  }
}
