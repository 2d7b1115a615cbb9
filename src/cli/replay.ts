import { allEntries, type Entry } from '../audit/history.js';
import { isIntact } from '../audit/past.js';
import { siteOf } from '../config/sites.js';
import { UsageError } from '../errors.js';
import { dryRun } from '../gate/dry-run.js';
import { type JsonObject, stringify } from '../json/values.js';
import { callsInFile, callsOfClient, type TRANSCRIPTS } from '../learning/past-calls.js';
import type { PresetName } from '../policy/presets/index.js';
import { labelsOf } from '../policy/verdict.js';
import { plural, shorten } from '../text/visible.js';
import { type CommonOptions, configFor, parseTime, withStore } from './context.js';
import { knownTools } from './known-tools.js';
import { print, printJson, printTable } from './output.js';
import { replayCalls } from './replay-calls.js';

interface Change {
  server: string;
  tool: string;
  was: string;
  now: string;
  by?: string;
  calls: number;
  example?: JsonObject;
}

/** A limit or a pin is the state of a moment, which no config changes. */
function wasNotTheRules({ ruleIds, rules, by }: Entry): boolean {
  return (
    ruleIds?.some((id) => /^(?:limit|pin):/.test(id)) ?? /the limit of|a changed pin/.test(rules ?? by ?? '')
  );
}

interface ReplayOptions extends CommonOptions {
  since?: string;
  calls?: string;
  from?: keyof typeof TRANSCRIPTS;
  learn?: boolean;
  preset?: PresetName;
}

export async function replay(options: ReplayOptions): Promise<void> {
  const since = parseTime(options.since, '--since');
  const config = await configFor(options, true);
  if (options.calls) return replayCalls(config, callsInFile(options.calls), options);
  if (options.from) return replayCalls(config, await callsOfClient(options.from, since), options);
  if (options.learn) throw new UsageError('--learn needs --calls or --from.');
  const rule = dryRun(config);
  const groups = new Map<string, Change>();
  let calls = 0;
  await withStore(config, async (store) => {
    const lookUp = await knownTools(store);
    for await (const entry of allEntries(store, { kinds: ['decision'], since })) {
      const { server, caller, verdict: was, arguments: args = {} } = entry;
      if (!was || wasNotTheRules(entry)) continue;
      calls++;
      const site = siteOf(config, server, entry.site);
      const verdict = isIntact(args)
        ? await rule({ tool: lookUp(server, entry.tool).tool, arguments: args, caller, site })
        : undefined;
      if (verdict?.action === was) continue;
      const change = {
        server,
        tool: entry.tool,
        was,
        now: verdict?.action ?? 'unknown',
        by: verdict && labelsOf(verdict),
      };
      const group = groups.get(stringify(change)) ?? { ...change, calls: 0, example: args };
      groups.set(stringify(change), { ...group, calls: group.calls + 1 });
    }
  });

  // What would newly run unasked comes first.
  const order = ['allow', 'ask', 'deny', 'unknown'];
  const changes = [...groups.values()].sort(
    (a, b) => order.indexOf(a.now) - order.indexOf(b.now) || b.calls - a.calls,
  );
  const count = (unknown: boolean) =>
    changes.reduce((sum, change) => sum + ((change.now === 'unknown') === unknown ? change.calls : 0), 0);
  const [changed, unknown] = [count(false), count(true)];
  if (options.json) return printJson({ calls, changed, unknown, changes });
  const rows = changes.map((change) => [
    String(change.calls),
    `${change.server}/${change.tool}`,
    change.was,
    change.now,
    change.by ?? 'masked or cut in the record',
    shorten(stringify(change.example), 60),
  ]);
  if (rows.length > 0) printTable([['CALLS', 'TOOL', 'WAS', 'NOW', 'BY', 'FOR EXAMPLE'], ...rows]);
  print(`${plural(calls, 'call')} replayed: ${changed} would change, ${unknown} unknown.`);
}
