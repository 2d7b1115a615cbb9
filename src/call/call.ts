import type { JsonObject } from '../json/values.js';
import type { Site } from '../policy/conditions/condition.js';
import type { ToolDefinition } from '../tools/tool.js';
import type { Approval } from './decision.js';
import type { Dialog } from './dialog.js';

export interface ToolCall {
  id: string;
  tool: ToolDefinition;
  arguments: JsonObject;
  caller?: string;
  /** Aborts when the caller has gone. */
  signal?: AbortSignal;
}

/** @internal A call as the gate sees it, whichever door it came through. */
export interface Call extends ToolCall {
  /** What requests and grants are bound to: two configs may both have a `db`. */
  serverId: string;
  site: Site;
  /** The client's own name for the conversation, where it gives one. */
  conversation?: string;
  /** It stands for `resources/read`. */
  isResource?: boolean;
  /** The caller is not on this machine, and must not be shown its files. */
  isRemote?: boolean;
  /** The arguments as they were sent, where the tool's schema tidied them. */
  sent?: JsonObject;
  /** What a retry has in common with it, where that is not just its arguments. */
  identity?: string;
  /** What its door knows and its arguments do not show, for whoever is asked. */
  warning?: string;
  /** Its caller has the tool `resume_approval`. */
  canResume?: boolean;
  /** The request that `resume_approval` named. */
  resumes?: string;
  /** It may have been asked about before, so an answer may be waiting for it. */
  wasAsked?: boolean;
  /** The approval of the run that this call continues. */
  continues?: Approval;
  /** The client's own way to ask its user. */
  dialog?: Dialog;
  /** Has the client ask its user, with these words, after the gate and before it runs the call. */
  ownPrompt?(text: string): void;
  /** What the tool would run with, if its schema makes something else of these arguments. */
  parse?(args: JsonObject): Promise<JsonObject | undefined>;
  /** How the tool differs from its accepted definition, if it does by now. */
  pinChange?(): Promise<{ digest: string; diff?: string } | undefined>;
  /** Lets the caller know that its call is held, until it is decided. */
  progress?: { start(message: string): void | Promise<void>; stop(): void };
}

/** @internal */
export const THIS_MACHINE: Site = { local: true };

/** @internal */
export const withArguments = (call: Call, args: JsonObject): Call =>
  args === call.arguments ? call : { ...call, arguments: args };
