import { messageOf } from '../../base/errors.js';
import { asList, asObject, asString } from '../../base/json/values.js';
import { maskText } from '../../base/text/secrets.js';
import { shorten } from '../../base/text/visible.js';

/** Why a call failed. A tool's own words are part of its result, which is not recorded unless `mayQuote`. */
export function failureOf(outcome: string, value: unknown, mayQuote: boolean): string | undefined {
  if (outcome !== 'failed' && outcome !== 'error') return undefined;
  const words =
    value instanceof Error ? messageOf(value) : asString(asObject(asList(asObject(value).content)[0]).text);
  if (mayQuote && words) return shorten(maskText(words.slice(0, 5000)), 300);
  return outcome === 'error'
    ? 'The tool answered with an error, which the assistant was given.'
    : 'The call ended with no result.';
}
