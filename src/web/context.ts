import type { Onlooker } from '../approval/redraw.js';
import type { Settings } from '../approval/settings.js';
import type { Log } from '../base/log.js';

export interface InboxContext extends Onlooker {
  readonly config: Settings;
  readonly log: Log;
  onReload?(listener: () => void): () => void;
}
