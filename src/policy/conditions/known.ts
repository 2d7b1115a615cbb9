import type { Condition } from '../../call/condition.js';

export function known(wanted: boolean): Condition {
  return { clues: [], test: (_item, { isKnown = false }) => isKnown === wanted };
}
