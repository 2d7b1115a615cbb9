import { PIN_PREFIX } from '../../../call/ask.js';
import type { Guard } from '../../grounds.js';

const CHANGED =
  "The tool's definition has changed since it was first seen, and the user has not accepted the update.";

/** Stops a call to a tool that is no longer what the user accepted. */
export function changedPins(mode: 'ask' | 'block' | 'off'): Guard {
  const finding = {
    action: mode === 'block' ? 'deny' : 'ask',
    label: 'a changed pin',
    reason: CHANGED,
  } as const;
  return async (call) => {
    const change = mode !== 'off' && (await call.pinChange?.());
    return change
      ? [{ ...finding, id: PIN_PREFIX + change.digest, needsPerson: true, change: change.diff }]
      : [];
  };
}
