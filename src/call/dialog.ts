import type { JsonObject } from '../json/values.js';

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
