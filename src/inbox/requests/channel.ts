/** A request that is open in the inbox, as a channel is told of it. */
export interface Waiting {
  id: string;
  /** Its card as text for a person, safe to print. */
  preview: string;
  expiresAt: string;
  /** The inbox's address, if it is served. */
  inboxUrl?: string;
  /** This process has not shown it before, and it is as it was first made. */
  isNew: boolean;
  isOpen(): Promise<boolean>;
  /** False when another answer came first, the request has changed since, or it needs more than this strategy's word. */
  answer(answer: { allow: boolean; reason?: string }): Promise<boolean>;
  /** Writes a line to the proxy's log. */
  warn(message: string): void;
}

/**
 * What came of showing a request. `taken`: it was answered, or will be. `unseen`: a person must be told another way.
 * `dismissed`: the same, and the call should say at once that it is pending.
 */
export type Showing = 'taken' | 'unseen' | 'dismissed';

/** A way to reach a person or a service while a call is held. */
export interface Channel {
  /** Who answers there, in words that fit after "denied by". */
  by: string;
  /** Kept with the request, to tell which service was asked. */
  id?: string;
  /** Called for each held call, so again for a retry. `signal` aborts when that hold ends. */
  present(request: Waiting, signal: AbortSignal): Promise<Showing>;
}
