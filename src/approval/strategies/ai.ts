import type { Decision } from '../../call/decision.js';
import type { ModelSettings } from '../ask-model.js';
import { opinionOn } from '../opinion.js';
import type { ApprovalRequest } from '../request.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';
import { ElicitationApproval } from './elicitation.js';

const RECENT_CALLS = 5;
const OWN_OPTIONS = 'provider model baseUrl apiKey instructions timeoutSeconds escalateTo shadow'.split(' ');

export interface AiApprovalOptions extends StrategyOptions, ModelSettings {
  /** Who is asked when the model does not decide. The client's dialog unless set. */
  escalateTo?: ApprovalStrategy;
}

/** A model approves, refuses, or hands over to a person. */
export class AiApproval extends ApprovalStrategy {
  readonly #settings: ModelSettings;
  readonly #escalateTo: ApprovalStrategy;

  constructor(options: AiApprovalOptions) {
    const { model, provider, baseUrl, escalateTo = new ElicitationApproval() } = options;
    super(options, { name: 'the AI strategy', escalateTo, options: OWN_OPTIONS });
    if (!model || (typeof model === 'string' && !provider))
      throw new TypeError('Give a "model", and with an id its "provider".');
    if (provider === 'openai-compatible' && !baseUrl)
      throw new TypeError('An openai-compatible provider needs a "baseUrl".');
    if (baseUrl && !/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? ''))
      throw new TypeError('"baseUrl" is not an http or https address.');
    this.#settings = options;
    this.#escalateTo = escalateTo;
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    // The model is not sent a secret file's text, and may allow only what it has seen whole.
    if (request.needsPerson || request.isWaiting || request.withheld)
      return this.#escalateTo.approve(request);
    const opinion = await opinionOn(this.#settings, {
      ...request,
      recentCalls: await request.recentCalls(RECENT_CALLS),
    });
    request.signal?.throwIfAborted();
    if (opinion.shadow || opinion.decision === 'escalate') {
      const handedOver: ApprovalRequest = { ...request, opinion };
      return { ...(await this.#escalateTo.approve(handedOver)), opinion };
    }
    const decided = { by: `the model ${opinion.model}`, opinion };
    return opinion.decision === 'allow'
      ? { status: 'approved', ...decided }
      : { status: 'denied', reason: opinion.reason, ...decided };
  }
}
