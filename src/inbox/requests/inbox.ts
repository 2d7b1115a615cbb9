import type { Log } from '../../base/log.js';
import type { LiveRequest } from './request.js';
import type { Requests } from './requests.js';
import type { Watcher } from './watcher.js';

/** Where a process's calls wait for their answers. A reload changes the settings. */
export interface Inbox {
  readonly requests: Requests;
  readonly watcher: Watcher;
  readonly log: Log;
  /** Aborts when the proxy is stopping, which ends each hold early. */
  readonly draining: AbortSignal;
  readonly config: { file?: string; holdSeconds: number; expireSeconds: number; channels?: { id: string }[] };
  readonly inboxUrl?: string;
  /** Tells a person of a request that nobody is looking at. */
  notify(request: LiveRequest): Promise<void>;
}
