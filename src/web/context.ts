import type { Config } from '../config/load.js';
import type { Log } from '../log.js';
import type { Requests } from '../requests/requests.js';

export interface InboxContext {
  readonly config: Config;
  readonly requests: Requests;
  readonly log: Log;
  onReload?(listener: () => void): () => void;
}
