import type { Onlooker } from '../approval/redraw.js';
import type { Config } from '../config/load.js';
import type { Log } from '../log.js';

export interface InboxContext extends Onlooker {
  readonly config: Config;
  readonly log: Log;
  onReload?(listener: () => void): () => void;
}
