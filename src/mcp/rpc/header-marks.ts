import { asObject, isObject } from '../../base/json/values.js';
import { HEADER_NAME } from './headers.js';

// https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#schema-extension

const MARK = 'x-mcp-header';
const HOLDS_DATA = new Set(['const', 'default', 'enum', 'examples']);
const HOLDS_NAMED = new Set(['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions']);

interface Mark {
  name: unknown;
  type: unknown;
  /** Whether only `properties` lead to it. */
  reachable: boolean;
}

function marksIn(schema: unknown, reachable: boolean): Mark[] {
  if (Array.isArray(schema)) return schema.flatMap((member) => marksIn(member, false));
  if (!isObject(schema)) return [];
  return Object.entries(schema).flatMap(([key, value]) => {
    if (key === MARK) return [{ name: value, type: schema.type, reachable }];
    if (!HOLDS_NAMED.has(key)) return HOLDS_DATA.has(key) ? [] : marksIn(value, false);
    return Object.values(asObject(value)).flatMap((child) =>
      marksIn(child, reachable && key === 'properties'),
    );
  });
}

/** Why a tool with this input schema cannot be called over HTTP, if it cannot. */
export function headerMarkFault(inputSchema: unknown): string | undefined {
  const seen = new Set<string>();
  for (const { name, type, reachable } of marksIn(inputSchema, true)) {
    if (typeof name !== 'string' || !HEADER_NAME.test(name)) return `an ${MARK} is not a header's name`;
    if (!reachable) return `an ${MARK} is not on a plain property`;
    const types = [type].flat().filter((one) => one !== 'null');
    if (!types.every((one) => one === 'string' || one === 'integer' || one === 'boolean'))
      return `an ${MARK} is not on a string, an integer or a boolean`;
    if (seen.has(name.toLowerCase())) return `an ${MARK} is used twice`;
    seen.add(name.toLowerCase());
  }
  return undefined;
}
