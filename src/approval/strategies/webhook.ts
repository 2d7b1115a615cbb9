import { type Decision, denied } from '../../call/decision.js';
import { Service } from '../../channels/service.js';
import { keptFor } from '../../requests/question.js';
import { keptFormOf } from '../../requests/request.js';
import { commonOptions } from '../options.js';
import { type ApprovalRequest, INSIDE } from '../request.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';
import { declare } from '../traits.js';

const SECRET = /^(?:whsec_)?(?:[A-Za-z\d+/]{4}){8,}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** Asks the user's own service with a signed POST. The request waits in the inbox meanwhile. */
export class WebhookApproval extends ApprovalStrategy {
  readonly #service: Service;

  /** `secret` is a Standard Webhooks secret: `whsec_` and at least 24 bytes in base64. */
  constructor(options: StrategyOptions & { url: string; secret: string }) {
    super(commonOptions(options, ['url', 'secret'], new.target !== WebhookApproval));
    const { url, secret } = options;
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
      throw new TypeError('"url" is not an http or https address.');
    if (!SECRET.test(secret)) {
      throw new TypeError(
        '"secret" must be whsec_ and at least 24 random bytes in base64, as from: openssl rand -base64 32',
      );
    }
    this.#service = new Service(url, secret);
    declare(this, { label: 'the approval service', service: this.#service });
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const { inbox, question } = request[INSIDE];
    if (inbox) return inbox.ask(question, this.#service.channel(inbox.around));
    const kept = await keptFor(question);
    if (kept?.hidesCode)
      return denied('It may hold the text of a secret file, so the service cannot be shown what it runs.');
    const shown = keptFormOf({ original: request.arguments, reason: request.reason, kept });
    const answer = await this.#service.post({ ...request, ...shown });
    return answer ?? denied('The service will answer later, which needs the inbox of createProxy().');
  }
}
