// The last week's calls, which the Tools tab counts and tries a change on.
import { dryRun } from '../../approval/judge.js';
import { canonical } from '../../base/json/digest.js';
import { stringify } from '../../base/json/values.js';
import { plural, shorten } from '../../base/text/visible.js';
import { clock } from '../../base/time.js';
import { labelOf } from '../../call/tool.js';
import { type Entry, readEntries } from '../../store/audit/history.js';
import type { Store } from '../../store/store.js';
import type { Config } from '../config/load.js';
import { siteOf } from '../config/sites.js';
import { toolsAsLastSeen } from '../replay/seen-tools.js';
import { namedBy } from './survey.js';

export const WEEK_MS = 7 * 86_400_000;
const MAX_CALLS = 10_000;
/** A person is waiting, and a shell line may take a look at the disk. */
const COMPARING_MS = 3000;
const FATES = { allow: 'run', ask: 'been asked about', deny: 'been blocked' };

/** The newest first. The repeats of one request count as one call. */
export async function recentCalls(store: Store): Promise<{ calls: Entry[]; period: string }> {
  const entries = await readEntries(
    store,
    { kinds: ['decision'], since: clock.now() - WEEK_MS },
    'desc',
    MAX_CALLS,
  );
  const latest = new Map(entries.toReversed().map((entry) => [entry.requestId ?? entry.seq, entry]));
  return {
    calls: [...latest.values()].reverse(),
    period: entries.length < MAX_CALLS ? 'the last 7 days' : `the last ${plural(MAX_CALLS, 'call')}`,
  };
}

export const labelIn = ({ server, tool }: Entry) => labelOf({ server, name: tool });

/** Judges the recent calls of these tools by both configs, with their arguments as the record has them. */
export async function compareOnRecent(store: Store, before: Config, after: Config, patterns: string[]) {
  const [{ calls: all, period }, lookUp] = await Promise.all([recentCalls(store), toolsAsLastSeen(store)]);
  const isNamed = namedBy(patterns);
  const calls = all.filter(({ server, tool }) => isNamed({ server, name: tool }));
  const verdicts = new Map<string, (keyof typeof FATES)[]>();
  const groups = new Map<string, { count: number; example: string; isLooser: boolean }>();
  const deadline = performance.now() + COMPARING_MS;
  let tried = 0;
  for (const entry of calls) {
    if (performance.now() > deadline) break;
    tried++;
    const { server, caller, arguments: args = {} } = entry;
    const call = {
      tool: lookUp(server, entry.tool).tool,
      arguments: args,
      caller,
      site: siteOf(before, server, entry.site),
    };
    const key = canonical([labelIn(entry), args, caller, entry.site]);
    if (!verdicts.has(key))
      verdicts.set(key, [(await dryRun(before)(call)).action, (await dryRun(after)(call)).action]);
    const [was = 'ask', now = 'ask'] = verdicts.get(key) ?? [];
    if (was === now) continue;
    const what = `${labelIn(entry)} would have ${FATES[now]}, and not ${FATES[was]}`;
    const group = groups.get(what) ?? {
      count: 0,
      example: shorten(stringify(args), 100),
      isLooser: now === 'allow',
    };
    groups.set(what, { ...group, count: group.count + 1 });
  }
  return {
    differences: [...groups]
      .sort(([, a], [, b]) => Number(b.isLooser) - Number(a.isLooser) || b.count - a.count)
      .map(([what, { count, example }]) => `${plural(count, 'call')} of ${what}, such as ${example}`),
    compared:
      tried < calls.length
        ? `the newest ${tried} of the ${calls.length} calls to these tools in ${period}`
        : period,
  };
}
