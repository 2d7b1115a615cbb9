import { asObject, type JsonObject, omit } from '../../base/json/values.js';

/** A legacy peer opens with `initialize`. A modern one describes itself in every request. */
export type Era = 'legacy' | 'modern';

export const MODERN_VERSION = '2026-07-28';
export const LATEST_LEGACY_VERSION = '2025-11-25';
export const LEGACY_VERSIONS = [
  LATEST_LEGACY_VERSION,
  '2025-06-18',
  '2025-03-26',
  '2024-11-05',
  '2024-10-07',
];

export const META = {
  version: 'io.modelcontextprotocol/protocolVersion',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  capabilities: 'io.modelcontextprotocol/clientCapabilities',
  logLevel: 'io.modelcontextprotocol/logLevel',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  subscription: 'io.modelcontextprotocol/subscriptionId',
} as const;

export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';
export const SKILLS_EXTENSION = 'io.modelcontextprotocol/skills';
export const RELATED_TASK = 'io.modelcontextprotocol/related-task';
export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

/** The only requests that a modern server may answer with a question. */
export const MAY_ASK = new Set(['tools/call', 'prompts/get', 'resources/read']);

/** Each list, with the field of `subscriptions/listen` that asks for news of it. */
export const LIST_CHANGES = {
  tools: 'toolsListChanged',
  prompts: 'promptsListChanged',
  resources: 'resourcesListChanged',
} as const;

const CAPABILITY_FOR: Record<string, string> = {
  'elicitation/create': 'elicitation',
  'sampling/createMessage': 'sampling',
  'roots/list': 'roots',
};

export function canAnswer(capabilities: JsonObject, method: string): boolean {
  return Object.hasOwn(CAPABILITY_FOR, method) && capabilities[CAPABILITY_FOR[method] ?? ''] !== undefined;
}

export function metaOf(holder: JsonObject | undefined): JsonObject {
  return asObject(holder?._meta);
}

export function withMeta(holder: JsonObject | undefined, fields: JsonObject): JsonObject {
  return { ...holder, _meta: { ...metaOf(holder), ...fields } };
}

export function withoutMeta(holder: JsonObject, ...keys: string[]): JsonObject {
  if (!keys.some((key) => key in metaOf(holder))) return holder;
  const _meta = omit(metaOf(holder), ...keys);
  return Object.keys(_meta).length > 0 ? { ...holder, _meta } : omit(holder, '_meta');
}
