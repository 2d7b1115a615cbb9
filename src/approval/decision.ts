import type { FileStamp } from '../card/card.js';
import { isObject, type JsonObject } from '../json/values.js';
import type { Ask } from './ask.js';

/** @internal Where a decision came from. */
export interface Origin {
  /** Words that fit after "denied by". */
  by: string;
  verdict?: 'allow' | 'ask' | 'deny';
  /** The rules behind the verdict. */
  rules?: string;
  requestId?: string;
  /** What the model should do next, where the usual advice does not fit. */
  next?: string;
  /** The ask that was answered, at the demand of the channel that answered it. */
  answered?: Ask;
  /** The file as the approver saw it. */
  file?: FileStamp;
  /** The call ends with a dialog, and its retry brings the decision. */
  interim?: boolean;
  opinion?: Opinion;
  /** How long the request waited for its answer. */
  waitedMs?: number;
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
export function denied(reason: string | undefined, origin?: Origin): Refusal {
  return { status: 'denied', reason, origin };
}

export function isDecision(value: unknown): value is Decision {
  if (!isObject(value)) return false;
  if (value.status === 'approved') return value.arguments === undefined || isObject(value.arguments);
  const refuses = value.status === 'denied' || value.status === 'pending' || value.status === 'expired';
  return refuses && (value.reason === undefined || typeof value.reason === 'string');
}
