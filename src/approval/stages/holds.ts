import type { Effect } from '../../call/effect.js';
import { isWithin } from '../../effects/project.js';

/** Tells whether an effect is on one of these files, or on a folder above one. */
export const holdsAnyOf =
  (files: string[]) =>
  ({ kind, target }: Effect): boolean =>
    kind !== 'other' && target !== undefined && files.some((file) => isWithin(target, file));
