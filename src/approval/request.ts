import type { ToolCall } from '../call/call.js';
import type { Inbox } from '../requests/inbox.js';
import type { Question } from '../requests/question.js';

/** @internal */
export const INSIDE = Symbol('inside');

/** @internal What the built-in strategies need besides. A symbol holds it, so that it survives a spread. */
export interface Inside {
  question: Question;
  /** There is none without `createProxy()`. */
  inbox?: Inbox;
  /** How many strategies have handed it over. */
  handovers: number;
}

export interface ApprovalRequest extends ToolCall {
  /** Why it is asked: the rules that matched, with their reasons. */
  reason: string;
  /** The call as text for a person, safe to print. It may quote a local file that the call would change. */
  preview: string;
  /** @internal */
  [INSIDE]: Inside;
}
