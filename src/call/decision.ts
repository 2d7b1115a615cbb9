import { messageOf } from '../base/errors.js';
import type { JsonObject } from '../base/json/values.js';
import type { Ask } from './ask.js';
import type { DeferredDialog } from './door.js';

/** What a model made of a call. */
export interface Opinion {
  model: string;
  decision: 'allow' | 'deny' | 'escalate';
  reason: string;
  shadow?: boolean;
  /** The model was asked, and gave no usable answer. */
  failed?: boolean;
}

/** @internal A digest that changes whenever the file does. */
export interface FileStamp {
  path: string;
  digest: string;
}

/** @internal What a yes was said to. */
export interface Answered {
  /** At the demand of the channel that answered. */
  ask: Ask;
  /** The file and the scripts, as the card showed them. */
  file?: FileStamp;
  scriptStamp?: string;
}

interface Decided {
  /** Who decided, in words that fit after "denied by". The strategy, unless set. */
  by?: string;
  opinion?: Opinion;
  /** @internal */
  requestId?: string;
  /** @internal How long the request waited for its answer. */
  waitedMs?: number;
}

export interface Approval extends Decided {
  status: 'approved';
  /** Run with these instead. */
  arguments?: JsonObject;
  /** @internal Nobody answered where the rules allow the call. */
  answered?: Answered;
}

/** The client will ask its user, and runs the call only on a yes. */
export interface Prompted extends Omit<Approval, 'status'> {
  status: 'prompted';
  question: string;
}

/** Nothing is decided yet: the client shows a dialog, and calls again with the reply. */
export interface Deferred extends Decided {
  status: 'deferred';
  /** @internal */
  dialog: DeferredDialog;
}

export interface Refusal extends Decided {
  status: 'denied' | 'pending' | 'expired';
  /** Told to the model. */
  reason?: string;
  /** @internal What the model should do next, where the usual advice does not fit. */
  next?: string;
  /** @internal The reason is in a person's own words, which are not masked. */
  isTyped?: boolean;
}

export type Decision = Approval | Prompted | Deferred | Refusal;

/** @internal */
export const THE_PROXY = 'the approval proxy';

/** @internal */
export const mayRun = (decision: Decision): decision is Approval | Prompted =>
  decision.status === 'approved' || decision.status === 'prompted';

/** @internal */
export const denied = (reason: string | undefined, more?: Omit<Refusal, 'status' | 'reason'>): Refusal => ({
  status: 'denied',
  reason,
  by: THE_PROXY,
  ...more,
});

/** @internal Whatever goes wrong is a refusal. */
export const failure = (error: unknown, requestId?: string): Refusal =>
  denied(`The approval failed: ${messageOf(error)}`, { requestId, next: 'Tell the user.' });
