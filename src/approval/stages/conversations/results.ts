import { messageOf } from '../../../base/errors.js';
import { parseJson } from '../../../base/json/parse.js';
import { asList, asObject, ExactNumber, isObject } from '../../../base/json/values.js';
import { textsIn } from '../../../call/texts.js';
import { orNothing } from '../../../effects/project.js';

const MAX_JSON_LENGTH = 4 * 1024 * 1024;

/** All the text that a result or an error shows the model. */
export const textsOf = (result: unknown) =>
  textsIn(result instanceof Error ? [messageOf(result), { ...result }] : result);

function jsonIn(text: unknown): unknown {
  if (typeof text !== 'string' || text.length > MAX_JSON_LENGTH || !/^\s*[[{]/.test(text)) return undefined;
  return orNothing(() => parseJson(text));
}

function* fields(value: unknown, names: string[] | true): Generator<string> {
  if (Array.isArray(value)) for (const item of value) yield* fields(item, names);
  else if (isObject(value))
    for (const [name, inner] of Object.entries(value)) {
      // A named field vouches for its own value, and not for all that is nested in it.
      const isNamed = names !== true && names.includes(name) && !asList(inner).some(isObject);
      yield* fields(inner, isNamed || names);
    }
  else if (names === true && (['string', 'number'].includes(typeof value) || value instanceof ExactNumber))
    yield String(value);
}

/** The whole fields of a result: structured, or JSON in its text. With `names`, only those so named. */
export function* fieldsOf(result: unknown, names: string[] | true): Generator<string> {
  const { content, structuredContent, isError } = asObject(result);
  if (isError || result instanceof Error) return;
  const blocks = Array.isArray(content) ? content : Array.isArray(result) ? result : [];
  const isMcp = blocks.length > 0 && blocks.every((block) => typeof asObject(block).type === 'string');
  const parts = isMcp
    ? [structuredContent, ...blocks.map((block) => jsonIn(asObject(block).text))]
    : [structuredContent ?? (typeof result === 'string' ? jsonIn(result) : result)];
  for (const part of parts) yield* fields(part, names);
}
