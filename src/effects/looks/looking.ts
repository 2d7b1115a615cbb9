import type { Memo } from '../../call/budget.js';
import type { Ground, Scene } from '../../call/effect.js';

/** What all looks at one call share. */
export interface Looking extends Ground {
  scene: Scene;
  memo: Memo;
  /** A person has the call before them, so its recipes count as seen. */
  isShown?: boolean;
}
