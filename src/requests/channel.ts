import type { Answer, Answerer } from './answers.js';
import type { LiveRequest } from './request.js';

/** Passes on an answer. False when another came first, the request has changed since, or it demands more than this answerer. */
export type Respond = (answer: Answer, answerer: Answerer) => Promise<boolean>;

/**
 * What came of showing a request. `taken`: it was answered, or will be. `unseen`: a person must be told another way.
 * `dismissed`: the same, and the call should say at once that it is pending.
 */
export type Showing = 'taken' | 'unseen' | 'dismissed';

/** A way to reach a person or a service. */
export interface Channel {
  /** `signal` aborts when the request need not be shown there any more. */
  present(request: LiveRequest, respond: Respond, signal: AbortSignal): Promise<Showing>;
  /** Names the service that is asked, so that no other's signature can answer. */
  service?: string;
}
