import { compareNumbers, isNumeric } from '../../base/json/decimal.js';
import { asObject, asString, ExactNumber, isObject, type JsonObject } from '../../base/json/values.js';

// https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#request-metadata

const ENCODED = /^=\?base64\?(.*)\?=$/s;
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const NAMED_BY: Record<string, string> = {
  'tools/call': 'name',
  'prompts/get': 'name',
  'resources/read': 'uri',
  'tasks/get': 'taskId',
  'tasks/update': 'taskId',
  'tasks/cancel': 'taskId',
};

export function encodeHeader(text: string): string {
  const plain = /^[ -~]*$/.test(text) && text === text.trim() && !ENCODED.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** Nothing for a value that is not well formed. */
export function decodeHeader(value: string): string | undefined {
  const encoded = ENCODED.exec(value)?.[1];
  if (encoded === undefined) return /^[\t -~]*$/.test(value) ? value : undefined;
  const bytes = Buffer.from(encoded, 'base64');
  return bytes.toString('base64') === encoded ? bytes.toString() : undefined;
}

/** What `Mcp-Name` must say for this request, if it has one. */
export function nameFor(method: string, params: JsonObject | undefined): string | undefined {
  return Object.hasOwn(NAMED_BY, method) ? asString(params?.[NAMED_BY[method] ?? '']) : undefined;
}

/** The arguments that a tool's schema mirrors into headers, by header name. */
export function mirroredArguments(schema: unknown, value: unknown): [string, unknown][] {
  return Object.entries(asObject(asObject(schema).properties)).flatMap(([key, property]) => {
    const child = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
    const name = asString(asObject(property)['x-mcp-header']);
    return name && HEADER_NAME.test(name)
      ? [[`mcp-param-${name.toLowerCase()}`, child]]
      : mirroredArguments(property, child);
  });
}

export function isMirrorable(value: unknown): boolean {
  return typeof value === 'string' || typeof value === 'boolean' || isNumeric(value);
}

export function headerSays(header: string, value: unknown): boolean {
  const text = decodeHeader(header);
  if (!isNumeric(value)) return isMirrorable(value) && text === String(value);
  return (
    text !== undefined && /^-?\d+(?:\.\d+)?$/.test(text) && compareNumbers(new ExactNumber(text), value) === 0
  );
}
