import type { JsonObject } from '../base/json/values.js';

/** A grant that an answer may make, with the words that the person is shown for it. */
export interface Offer {
  scope: 'call' | 'narrow' | 'tool';
  words: string;
}

/** What a dialog showed. */
export interface Shown {
  id: string;
  revision: number;
  offer?: Offer;
}

export interface DialogReply extends Shown {
  response: unknown;
  elapsedMs: number;
}

/** A dialog that a client shows after the call has ended. Its next call brings the reply. */
export interface DeferredDialog {
  form: JsonObject;
  shown: Shown;
}

/** A client's way to show a form: while the call waits, or else deferred. */
export interface Dialog {
  show?(form: JsonObject, signal: AbortSignal): Promise<unknown>;
  /** What came of the deferred dialog before this call. */
  reply?: DialogReply;
}

/** How a tool differs from its accepted definition. */
export interface PinChange {
  digest: string;
  diff?: string;
}

/** What a door can do for a call while it is being decided. */
export interface Door {
  /** Aborts when the caller has gone. */
  signal?: AbortSignal;
  dialog?: Dialog;
  /** The client can be told to ask its user, after the gate and before it runs the call. */
  hasOwnPrompt?: boolean;
  /** What the tool would run with, if its schema makes something else of these arguments. */
  parse?(args: JsonObject): Promise<JsonObject | undefined>;
  pinChange?(): Promise<PinChange | undefined>;
  /** Lets the caller know that its call is held, until it is decided. */
  progress?: { start(message: string): void | Promise<void>; stop(): void };
}
