import { UsageError } from '../../base/errors.js';
import { stringify } from '../../base/json/values.js';
import { plural, shorten } from '../../base/text/visible.js';
import { callsInFile } from '../../clients/past-call.js';
import { callsOfClient, type TranscriptClient } from '../../clients/transcripts.js';
import type { PresetName } from '../../policy/presets/index.js';
import { replayRecord } from '../replay/replay-record.js';
import { type CommonOptions, configFor, parseTime, withStore } from './context.js';
import { print, printJson, printTable } from './output.js';
import { replayCalls } from './replay-calls.js';

interface ReplayOptions extends CommonOptions {
  since?: string;
  calls?: string;
  from?: TranscriptClient;
  learn?: boolean;
  preset?: PresetName;
}

export async function replay(options: ReplayOptions): Promise<void> {
  const since = parseTime(options.since, '--since');
  const config = await configFor(options, true);
  if (options.calls) return replayCalls(config, callsInFile(options.calls), options);
  if (options.from) return replayCalls(config, await callsOfClient(options.from, since), options);
  if (options.learn) throw new UsageError('--learn needs --calls or --from.');
  const { calls, changes } = await withStore(config, (store) => replayRecord(store, config, since));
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
