import type { Config } from '../config/load.js';
import type { Log } from '../log.js';
import type { Store } from '../store/store.js';

/** What a channel is made from. Read `config` at each use, since a reload replaces it. */
export interface ChannelSetting {
  readonly config: Config;
  readonly store: Store;
  readonly log: Log;
}
