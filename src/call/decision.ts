import type { FileStamp } from '../card/file-state.js';
import type { Effect } from '../effects/effect.js';
import { messageOf } from '../errors.js';
import { isObject, type JsonObject } from '../json/values.js';
import type { Memo } from '../policy/budget.js';
import { type Finding, labelsOf, type Verdict } from '../policy/verdict.js';
import type { Ask } from './ask.js';
import type { DeferredDialog } from './dialog.js';

/** @internal Where a decision came from. */
export interface Origin {
  /** Who answered, in words that fit after "denied by". Nobody did where the rules decided. */
  by?: string;
  verdict?: Verdict<unknown>;
  /** For an approval: the rules that allow the call as it will run, whoever was asked before. */
  allowedBy?: Finding<unknown>[];
  /** For an approval: what the call does, as it will run. */
  effects?(): Promise<Effect[]>;
  /** With it, what the rules have found out about those effects. */
  memo?: Memo;
  requestId?: string;
  /** What the model should do next, where the usual advice does not fit. */
  next?: string;
  /** The ask that was answered, at the demand of the channel that answered it. */
  answered?: Ask;
  /** Nobody has agreed yet: the client is still to ask, and runs the call only on a yes. */
  isUnconfirmed?: boolean;
  /** The file and the package scripts, as the approver saw them. */
  file?: FileStamp;
  scriptStamp?: string;
  /** For a pending call: the dialog that its client is to show. */
  dialog?: DeferredDialog;
  opinion?: Opinion;
  /** How long the request waited for its answer. */
  waitedMs?: number;
  /** The reason is in a person's own words, which are not masked. */
  isTyped?: boolean;
  /** Says what of the call cannot be undone. */
  noUndo?: string;
}

/** What a model made of a call. */
export interface Opinion {
  model: string;
  decision: 'allow' | 'deny' | 'escalate';
  reason: string;
  shadow?: boolean;
  /** The model was asked, and gave no usable answer. */
  failed?: boolean;
}

export interface Approval {
  status: 'approved';
  /** Run with these instead. */
  arguments?: JsonObject;
  /** @internal */
  origin?: Origin;
}

export interface Refusal {
  status: 'denied' | 'pending' | 'expired';
  /** Told to the model. */
  reason?: string;
  /** @internal */
  origin?: Origin;
}

export type Decision = Approval | Refusal;

/** @internal */
export const THE_PROXY = 'the approval proxy';

/** @internal */
export function denied(reason: string | undefined, origin?: Origin): Refusal {
  return { status: 'denied', reason, origin };
}

/** @internal Whatever goes wrong is a refusal. */
export function failure(error: unknown, requestId?: string): Refusal {
  return denied(`The approval failed: ${messageOf(error)}`, {
    by: THE_PROXY,
    requestId,
    next: 'Tell the user.',
  });
}

/** @internal Words that fit after "denied by". */
export function deciderOf({ by, verdict }: Origin = {}): string {
  return by ?? (verdict ? labelsOf(verdict) : THE_PROXY);
}

/** @internal */
export function isDecision(value: unknown): value is Decision {
  if (!isObject(value)) return false;
  if (value.status === 'approved') return value.arguments === undefined || isObject(value.arguments);
  const refuses = value.status === 'denied' || value.status === 'pending' || value.status === 'expired';
  return refuses && (value.reason === undefined || typeof value.reason === 'string');
}
