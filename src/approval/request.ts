import type { JsonObject } from '../base/json/values.js';
import type { ToolCall } from '../call/call.js';
import type { Decision, Opinion } from '../call/decision.js';
import type { Channel } from '../inbox/requests/channel.js';

/** A call that the rules leave to a strategy, and all that the strategy can do about it. */
export interface ApprovalRequest extends ToolCall {
  /** Why it is asked: the rules that matched, with their reasons. */
  reason: string;
  /** The call as text for a person, safe to print. It may quote a local file that the call would change. */
  preview: string;
  /** No model, service or list may allow it. */
  needsPerson: boolean;
  /** There is an inbox only with `createProxy()`. */
  hasInbox: boolean;
  /** An identical call has a request open in the inbox already. */
  isWaiting: boolean;
  /** Set if it carries a secret file's text: what may leave the machine, and whether that still shows what would run. */
  withheld?: { arguments: JsonObject; reason: string; hidesCode: boolean };
  /** Set this when you hand a call over, and the card shows it. */
  opinion?: Opinion;
  /** The caller's last allowed calls, oldest first, as the record has them. */
  recentCalls(count: number): Promise<JsonObject[]>;
  /** Opens the request in the inbox and waits for its answer. Meanwhile it is also shown on the channel, or in the client. */
  ask(channel?: Channel | 'client'): Promise<Decision>;
}
