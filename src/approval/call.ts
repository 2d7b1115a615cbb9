import type { Card } from '../card/card.js';
import type { JsonObject } from '../json/values.js';
import type { ToolDefinition } from '../tools/tool.js';
import type { Ask } from './ask.js';
import type { CallHost } from './host.js';

export interface ToolCall {
  id: string;
  tool: ToolDefinition;
  arguments: JsonObject;
  caller?: string;
  /** Aborts when the caller has gone. */
  signal?: AbortSignal;
  /** @internal Absent when no proxy is involved. */
  host?: CallHost;
}

export interface ApprovalRequest extends ToolCall {
  /** Why it is asked: the rules that matched, with their reasons. */
  reason: string;
  /** The call as text for a person, safe to print. It may quote a local file that the call would change. */
  preview: string;
  /** @internal */
  card: Card;
  /** @internal */
  ask: Ask;
  /** @internal As the caller sent them, before any edit. */
  original: JsonObject;
}
