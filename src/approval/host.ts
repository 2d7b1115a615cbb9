import type { JsonObject } from '../json/values.js';
import type { Memo, Site } from '../policy/conditions/condition.js';
import type { Usage } from '../policy/limits.js';
import type { Policy } from '../policy/policy.js';
import type { Finding, Verdict } from '../policy/verdict.js';
import type { Ask } from './ask.js';
import type { ApprovalRequest, ToolCall } from './call.js';
import type { Approval, Decision } from './decision.js';
import type { ApprovalStrategy } from './strategy.js';

/** The rules in force. A reload replaces them as a whole. */
export interface Rules {
  policy: Policy<ApprovalStrategy>;
  strategy: ApprovalStrategy;
  web: ApprovalStrategy;
  elicitation: ApprovalStrategy;
}

export interface InboxOptions {
  /** Also ask in the client's dialog, if it has one. */
  dialog?: boolean;
  /** Also ask this way while the call is held. It resolves to nothing when it got no answer. */
  prompt?(preview: string, signal: AbortSignal): Promise<{ allow: boolean; reason?: string } | undefined>;
  /** The service that may answer it. People are disturbed only if that leaves it to them. */
  service?: string;
  /** Runs once for a request in each process that meets it, so that one cut off by a restart is taken up again. */
  onOpened?(opened: OpenedRequest): Promise<void>;
}

export interface OpenedRequest {
  id: string;
  expiresAt: number;
  callbackUrl?: string;
  isOpen(): Promise<boolean>;
  answer(allow: boolean, reason?: string): Promise<void>;
  leaveToPerson(why: string): void;
}

/** What a running proxy lends to one call. */
export interface CallHost {
  /** Set when the call continues a run that its server paused to ask for input. */
  readonly callId?: string;
  readonly continued?: Approval;
  readonly site: Site;
  /** False for a caller who must not see this machine's files in a dialog. */
  readonly showsFiles: boolean;
  readonly usage: Usage;
  rules(): Rules;
  /** The built-in rules and the pins. */
  guards(args: JsonObject, memo: Memo): Promise<Finding<never>[]>;
  findGrant(call: ToolCall, args: JsonObject, ask: Ask): Promise<Approval | undefined>;
  /** The answer to an earlier request for this call, which the rules now allow. */
  takeAnswer(verdict: Verdict<unknown>): Promise<Decision | undefined> | undefined;
  isWaiting(request: ApprovalRequest): Promise<boolean>;
  waitInInbox(request: ApprovalRequest, options: InboxOptions): Promise<Decision>;
  recentCalls(count: number): Promise<JsonObject[]>;
  onAsk(): void;
  onDecision(call: ToolCall, decision: Decision): void;
}
