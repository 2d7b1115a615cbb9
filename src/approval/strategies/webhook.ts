import type { Decision } from '../../call/decision.js';
import { Service, THE_SERVICE } from '../../inbox/channels/service.js';
import type { ApprovalRequest } from '../request.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';

const SECRET = /^(?:whsec_)?(?:[A-Za-z\d+/]{4}){8,}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** Asks the user's own service with a signed POST. The request waits in the inbox meanwhile. */
export class WebhookApproval extends ApprovalStrategy {
  /** @internal The inbox checks its callbacks with this. */
  readonly service: Service;

  /** `secret` is a Standard Webhooks secret: `whsec_` and at least 24 bytes in base64. */
  constructor(options: StrategyOptions & { url: string; secret: string }) {
    super(options, { name: THE_SERVICE.by, answeredBy: 'service', options: ['url', 'secret'] });
    const { url, secret } = options;
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
      throw new TypeError('"url" is not an http or https address.');
    if (!SECRET.test(secret)) {
      throw new TypeError(
        '"secret" must be whsec_ and at least 24 random bytes in base64, as from: openssl rand -base64 32',
      );
    }
    this.service = new Service(url, secret);
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const { withheld, hasInbox } = request;
    const shared = { ...request, ...withheld };
    // It cannot approve what it is not shown, so such a call is left to a person.
    if (hasInbox) return request.ask(withheld?.hidesCode ? undefined : this.service.channelFor(shared));
    if (withheld?.hidesCode)
      return {
        status: 'denied',
        reason: 'It may hold the text of a secret file, so the service cannot be shown what it runs.',
      };
    const later = 'The service will answer later, which needs the inbox of createProxy().';
    const { status, reason } = (await this.service.post(shared)) ?? { status: 'denied', reason: later };
    return { status, reason };
  }
}
