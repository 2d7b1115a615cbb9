import { messageOf } from '../../errors.js';
import { sameJson } from '../../json/digest.js';
import { stringify } from '../../json/values.js';
import { maskerFor, maskSecrets } from '../../text/secrets.js';
import { shorten, visibleLine } from '../../text/visible.js';
import type { ModelSettings, Question } from '../ask-model.js';
import type { ApprovalRequest } from '../call.js';
import type { Decision, Opinion } from '../decision.js';
import type { Rules } from '../host.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';
import { ElicitationApproval } from './elicitation.js';

/** A model must see all of a call to allow it. */
const MAX_ARGUMENTS_LENGTH = 16_000;
const RECENT_CALLS = 5;

export interface AiApprovalOptions extends StrategyOptions, ModelSettings {
  /** Who is asked when the model does not decide. The client's dialog unless set. */
  escalateTo?: ApprovalStrategy;
  /** Always hand over, and only record what the model would have done. */
  shadow?: boolean;
}

/** A model approves, refuses, or hands over to a person. */
export class AiApproval extends ApprovalStrategy {
  /** @internal */
  override readonly label = 'the AI strategy';
  /** @internal */
  readonly escalateTo: ApprovalStrategy;
  readonly #options: AiApprovalOptions;

  constructor(options: AiApprovalOptions) {
    super(options);
    const { model, provider, baseUrl } = options;
    if (!model || (typeof model === 'string' && !provider))
      throw new TypeError('Give a "model", and with an id its "provider".');
    if (provider === 'openai-compatible' && !baseUrl)
      throw new TypeError('An openai-compatible provider needs a "baseUrl".');
    if (baseUrl && !/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? ''))
      throw new TypeError('"baseUrl" is not an http or https address.');
    this.#options = options;
    this.escalateTo = options.escalateTo ?? new ElicitationApproval();
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const { host, ask, card, signal } = request;
    let opinion: Opinion | undefined;
    if (!ask.needsPerson && !(await host?.isWaiting(request))) {
      opinion = await this.opinionOn({ ...request, recentCalls: await host?.recentCalls(RECENT_CALLS) });
      signal?.throwIfAborted();
      const origin = { by: `the model ${opinion.model}`, opinion };
      if (!opinion.shadow && opinion.decision === 'allow') return { status: 'approved', origin };
      if (!opinion.shadow && opinion.decision === 'deny')
        return { status: 'denied', reason: opinion.reason, origin };
    }
    const said =
      opinion && !opinion.shadow
        ? `\nThe model ${opinion.model} handed over: ${visibleLine(opinion.reason)}`
        : '';
    const decision = await this.consult(this.escalateTo, {
      ...request,
      preview: request.preview + said,
      card: { ...card, opinion },
      ask: { ...ask, demand: this.escalateTo.demand },
    });
    return { ...decision, origin: { by: this.escalateTo.label, ...decision.origin, opinion } };
  }

  /** @internal Whatever goes wrong is an `escalate`. */
  async opinionOn(question: Question): Promise<Opinion> {
    const { model, shadow, apiKey } = this.#options;
    const mask = maskerFor(apiKey ? [apiKey] : []);
    const opinion = (decision: Opinion['decision'], reason: string): Opinion => ({
      model: typeof model === 'string' ? model : model.modelId,
      decision,
      reason: shorten(mask(reason), 500),
      shadow,
    });
    const args = question.arguments;
    if (stringify(args).length > MAX_ARGUMENTS_LENGTH)
      return opinion('escalate', 'Not asked: the arguments are too long to show it whole.');
    if (!sameJson(maskSecrets(args), args))
      return opinion('escalate', 'Not asked: the arguments hold a secret.');
    try {
      const { askModel } = await import('../ask-model.js');
      const { decision, reason } = await askModel(this.#options, question);
      return opinion(decision, reason);
    } catch (error) {
      return { ...opinion('escalate', `No usable answer: ${messageOf(error)}`), failed: true };
    }
  }

  /** @internal */
  override standIn(rules?: Rules): ApprovalStrategy {
    return this.escalateTo.standIn(rules);
  }
}
