import { messageOf } from '../base/errors.js';
import { sameJson } from '../base/json/digest.js';
import { stringify } from '../base/json/values.js';
import { maskerFor, maskSecrets } from '../base/text/secrets.js';
import { shorten } from '../base/text/visible.js';
import type { Opinion } from '../call/decision.js';
import type { ModelInput, ModelSettings } from './ask-model.js';

/** A model must see all of a call to allow it. */
const MAX_ARGUMENTS_LENGTH = 16_000;

/** Whatever goes wrong is an `escalate`. */
export async function opinionOn(settings: ModelSettings, input: ModelInput): Promise<Opinion> {
  const { model, shadow, apiKey } = settings;
  const mask = maskerFor(apiKey ? [apiKey] : []);
  const opinion = (decision: Opinion['decision'], reason: string): Opinion => ({
    model: typeof model === 'string' ? model : model.modelId,
    decision,
    reason: shorten(mask(reason), 500),
    shadow,
  });
  const args = input.arguments;
  if (stringify(args).length > MAX_ARGUMENTS_LENGTH)
    return opinion('escalate', 'Not asked: the arguments are too long to show it whole.');
  if (!sameJson(maskSecrets(args), args))
    return opinion('escalate', 'Not asked: the arguments hold a secret.');
  try {
    const { askModel } = await import('./ask-model.js');
    const { decision, reason } = await askModel(settings, input);
    return opinion(decision, reason);
  } catch (error) {
    return { ...opinion('escalate', `No usable answer: ${messageOf(error)}`), failed: true };
  }
}
