import { asList, asObject, asString } from '../../base/json/values.js';

/** The name in an identifier, in the expression that holds one, or in what MySQL takes for a string. */
export function nameOf(node: unknown): string | undefined {
  const { Identifier, Value, value, quote_style } = asObject(node);
  if (Identifier) return nameOf(Identifier);
  if (Value) return asString(asObject(asObject(Value).value).DoubleQuotedString);
  return quote_style ? asString(value) : asString(value)?.toLowerCase();
}

export const namesOf = (parts: unknown): string[] => asList(parts).map((part) => nameOf(part) ?? '');

/** The name of a function or a type, as the lists of built-in ones spell it. */
export const builtInName = (parts: unknown): string =>
  namesOf(parts)
    .join('.')
    .replace(/^pg_catalog\./, '');
