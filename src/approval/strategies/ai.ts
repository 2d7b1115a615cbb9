import { recentCalls } from '../../audit/past.js';
import type { Decision, Opinion } from '../../call/decision.js';
import { keptFor } from '../../requests/question.js';
import { visibleLine } from '../../text/visible.js';
import type { ModelSettings } from '../ask-model.js';
import { opinionOn } from '../opinion.js';
import { commonOptions } from '../options.js';
import { type ApprovalRequest, INSIDE } from '../request.js';
import { consult } from '../steps.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';
import { declare, traitsOf } from '../traits.js';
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
    super(commonOptions(options, OWN_OPTIONS, new.target !== AiApproval));
    const { model, provider, baseUrl, escalateTo = new ElicitationApproval() } = options;
    if (!model || (typeof model === 'string' && !provider))
      throw new TypeError('Give a "model", and with an id its "provider".');
    if (provider === 'openai-compatible' && !baseUrl)
      throw new TypeError('An openai-compatible provider needs a "baseUrl".');
    if (baseUrl && !/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? ''))
      throw new TypeError('"baseUrl" is not an http or https address.');
    this.#settings = options;
    this.#escalateTo = escalateTo;
    declare(this, { label: 'the AI strategy', escalateTo, model: options });
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const { inbox, question } = request[INSIDE];
    const { call, ask } = question;
    if (ask.needsPerson || (await inbox?.requestIdOf(call))) return this.#escalate(request);
    // The model is not sent a secret file's text, and may allow only what it has seen whole.
    if (await keptFor(question)) return this.#escalate(request);
    const before = inbox && (await recentCalls(inbox.around.requests.store, call.caller, RECENT_CALLS));
    const opinion = await opinionOn(this.#settings, { ...request, recentCalls: before });
    request.signal?.throwIfAborted();
    if (opinion.shadow || opinion.decision === 'escalate') return this.#escalate(request, opinion);
    const origin = { by: `the model ${opinion.model}`, opinion };
    return opinion.decision === 'allow'
      ? { status: 'approved', origin }
      : { status: 'denied', reason: opinion.reason, origin };
  }

  async #escalate(request: ApprovalRequest, opinion?: Opinion): Promise<Decision> {
    const inside = request[INSIDE];
    const { card, ask } = inside.question;
    const demand = Math.max(ask.demand, traitsOf(this.#escalateTo).demand);
    const question = { ...inside.question, card: { ...card, opinion }, ask: { ...ask, demand } };
    const said =
      opinion &&
      !opinion.shadow &&
      `\nThe model ${opinion.model} handed over: ${visibleLine(opinion.reason)}`;
    const preview = request.preview + (said || '');
    const decision = await consult(this.#escalateTo, {
      ...request,
      preview,
      [INSIDE]: { ...inside, question },
    });
    return { ...decision, origin: { ...decision.origin, opinion } };
  }
}
