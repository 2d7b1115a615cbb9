import { stringify } from '../json/values.js';
import { MASK } from '../text/secrets.js';
import { CUT_MARK } from './detail.js';

/** Whether the record has a value as it was sent, with nothing masked or cut. */
export function isIntact(recorded: unknown): boolean {
  const text = stringify(recorded);
  return !text.includes(MASK) && !text.includes(CUT_MARK);
}
