import { stringify } from '../../base/json/values.js';
import { MASK } from '../../base/text/secrets.js';
import { clock } from '../../base/time.js';
import type { Store } from '../store.js';
import { CUT_MARK } from './detail.js';
import { readEntries } from './history.js';
import { hasWithheld } from './withheld/mark.js';

/** Whether the record has a value as it was sent, with nothing masked, withheld or cut. */
export function isIntact(recorded: unknown): boolean {
  const text = stringify(recorded);
  return !text.includes(MASK) && !text.includes(CUT_MARK) && !hasWithheld(text);
}

/** A caller's last calls, oldest first. What a rule denied, or only a person may see, is left out. */
export async function recentCalls(store: Store, caller: string | undefined, count: number) {
  const recent = { caller: caller ?? '', since: clock.now() - 3600_000, withinLast: 5000 };
  const entries = await readEntries(
    store,
    { kinds: ['decision'], status: 'approved', ...recent },
    'desc',
    50,
  );
  return entries
    .filter(({ verdict, opinion }) => verdict === 'allow' || opinion)
    .slice(0, count)
    .reverse()
    .map(({ server, tool, arguments: args }) => ({ tool: `${server}/${tool}`, arguments: args }));
}
