import { IMPLEMENTATION } from '../../base/about.js';
import { asList, asObject, isObject, type JsonObject, omit, stringify } from '../../base/json/values.js';
import type { ClientInfo } from '../rpc/exchange.js';
import { encodeHeader, isMirrorable, mirroredArguments, nameFor } from '../rpc/headers.js';
import { type Era, META, MODERN_VERSION, TASKS_EXTENSION, withMeta, withoutMeta } from '../rpc/protocol.js';

/** What of one peer's capabilities the other can use. The two eras' tasks have nothing in common. */
export function capabilitiesAcross(capabilities: JsonObject, from: Era, to: Era): JsonObject {
  if (from === to) return capabilities;
  const extensions = omit(asObject(capabilities.extensions), TASKS_EXTENSION);
  return {
    ...omit(capabilities, 'tasks', 'extensions'),
    ...(Object.keys(extensions).length > 0 && { extensions }),
  };
}

/** A request as a modern server wants it: describing its client, and mirrored in headers. */
export function modernRequest(
  method: string,
  params: JsonObject | undefined,
  client: ClientInfo,
  inputSchema?: unknown,
) {
  const described = withMeta(client.era === 'legacy' && params ? omit(params, 'task') : params, {
    [META.version]: MODERN_VERSION,
    [META.clientInfo]: client.info ?? IMPLEMENTATION,
    [META.capabilities]: capabilitiesAcross(client.capabilities, client.era, 'modern'),
    [META.logLevel]: client.logLevel,
  });
  const mirrored = [
    ['mcp-method', method],
    ['mcp-name', nameFor(method, params)],
    ...mirroredArguments(inputSchema, params?.arguments),
  ];
  const present = mirrored
    .filter(([, value]) => isMirrorable(value))
    .map(([name, value]) => [name, encodeHeader(String(value))]);
  const headers: Record<string, string> = {
    'mcp-protocol-version': MODERN_VERSION,
    ...Object.fromEntries(present),
  };
  return { params: described, headers };
}

export function legacyResult(result: JsonObject): JsonObject {
  return withoutMeta(omit(result, 'resultType', 'ttlMs', 'cacheScope'), META.serverInfo);
}

/** Legacy clients take a tool's result with no `content`, and modern ones do not. */
export function modernResult(method: string, result: JsonObject): JsonObject {
  return method === 'tools/call' ? { content: [], ...result } : result;
}

function needsWrapping(outputSchema: unknown): outputSchema is JsonObject {
  return isObject(outputSchema) && outputSchema.type !== 'object';
}

function moveReferences(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(moveReferences);
  if (!isObject(schema) || typeof schema.$id === 'string') return schema;
  const moved = Object.entries(schema).map(([key, value]) => {
    if (key === '$ref' && typeof value === 'string')
      return [key, value.replace(/^#(?=\/|$)/, '#/properties/result')];
    return [key, moveReferences(value)];
  });
  return Object.fromEntries(moved);
}

/** Legacy clients take only objects as structured content, so any other value goes under `result`. */
export function legacyTool(tool: JsonObject): JsonObject {
  if (!needsWrapping(tool.outputSchema)) return tool;
  return {
    ...tool,
    outputSchema: {
      type: 'object',
      properties: { result: moveReferences(tool.outputSchema) },
      required: ['result'],
    },
  };
}

export function legacyToolResult(result: JsonObject, tool: JsonObject): JsonObject {
  const { structuredContent: value } = result;
  if (value === undefined || (isObject(value) && !needsWrapping(tool.outputSchema))) return result;
  const content = asList(result.content);
  const hasText = content.some((block) => asObject(block).type === 'text');
  return {
    ...result,
    structuredContent: { result: value },
    content: hasText ? content : [...content, { type: 'text', text: stringify(value) }],
  };
}
