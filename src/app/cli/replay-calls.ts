import { plural, shorten } from '../../base/text/visible.js';
import { publicForm } from '../../call/effect.js';
import { labelOf } from '../../call/tool.js';
import type { PastCall } from '../../clients/past-call.js';
import { effectInWords } from '../../effects/words.js';
import { ruleOn } from '../../inbox/card/effects.js';
import { nameOfVerdict } from '../../policy/sandbox.js';
import type { Config } from '../config/load.js';
import { type Rehearsed, rehearse } from '../replay/rehearsal.js';
import { print, printJson, printTable } from './output.js';

const SHOWN_CAUSES = 15;

/** What stopped a call, in words that like calls share. */
function causeOf({ call, judgement, effects }: Rehearsed): string {
  const stopped = effects.filter((effect) => ruleOn(effect, judgement.trials)?.action !== 'allow');
  const effect =
    stopped.find(({ doubt }) => doubt) ?? stopped.find(({ kind }) => kind === 'discard') ?? stopped[0];
  if (effect?.doubt) return `cannot be judged: ${effect.doubt}`;
  const reason = judgement.findings.find((finding) => finding.reason)?.reason;
  if (reason || !effect || effect.isUndescribed)
    return reason ?? labelOf({ server: call.server, name: call.tool });
  if (effect.kind === 'other' || effect.kind === 'discard') return effectInWords(effect);
  return `${effect.kind} by ${effect.command?.slice(0, effect.prefix ?? 1).join(' ') ?? call.tool}`;
}

/** Prints what the config makes of past calls: a line of JSON for each, or a summary. */
export async function replayCalls(
  config: Config,
  calls: PastCall[],
  options: { json?: boolean; learn?: boolean },
) {
  const causes = new Map<string, number>();
  const counts = { allow: 0, sandbox: 0, ask: 0, deny: 0, rules: 0 };
  for await (const rehearsed of rehearse(config, calls, options.learn)) {
    const { judgement, effects, learned } = rehearsed;
    const verdict = nameOfVerdict(judgement);
    counts[verdict]++;
    counts.rules += learned?.length ?? 0;
    if (options.json) printJson({ verdict, effects: effects.map(publicForm), learned }, 0);
    else if (judgement.action !== 'allow') {
      const cause = learned ? 'asked once, and learned' : causeOf(rehearsed);
      causes.set(cause, (causes.get(cause) ?? 0) + 1);
    }
  }
  if (options.json) return;
  const rows = [...causes].sort((a, b) => b[1] - a[1]).slice(0, SHOWN_CAUSES);
  if (rows.length > 0)
    printTable([
      ['CALLS', 'STOPPED AS'],
      ...rows.map(([cause, count]) => [String(count), shorten(cause, 110)]),
    ]);
  const share = (count: number) => `${count} (${((100 * count) / (calls.length || 1)).toFixed(1)}%)`;
  const learned = options.learn ? ` ${plural(counts.rules, 'rule')} would have been learned.` : '';
  print(
    `${plural(calls.length, 'call')}: ${share(counts.allow)} allowed, ${counts.sandbox > 0 ? `${share(counts.sandbox)} left to the sandbox, ` : ''}${share(counts.ask)} asked, ${share(counts.deny)} denied.${learned}`,
  );
}
