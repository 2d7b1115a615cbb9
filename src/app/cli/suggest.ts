import { inline } from '../../base/edit/append.js';
import { UsageError } from '../../base/errors.js';
import { canonical } from '../../base/json/digest.js';
import { plural, visibleLine } from '../../base/text/visible.js';
import type { TranscriptClient } from '../../clients/transcripts.js';
import { answersInRecord, answersOfClient } from '../replay/past-answers.js';
import { rulesIn, type Suggestion, suggestRules } from '../replay/suggestions.js';
import { type CommonOptions, configFor, fileToEdit, parseTime, saveEdit, withStore } from './context.js';
import { chooseSome } from './offers.js';
import { isInteractive, print, printJson, remark } from './output.js';

interface SuggestOptions extends CommonOptions {
  since?: string;
  min: string;
  from?: TranscriptClient;
  apply?: boolean | string[];
}

const linesOf = (suggestion: Suggestion) => rulesIn(suggestion).map((rule) => visibleLine(inline(rule)));

async function choose(suggestions: Suggestion[], apply: true | string[]): Promise<Suggestion[]> {
  if (apply !== true) {
    return [...new Set(apply)].map((number) => {
      const chosen = suggestions[Number(number) - 1];
      if (!chosen) throw new UsageError(`--apply: there is no suggestion ${number}.`);
      return chosen;
    });
  }
  if (!isInteractive()) return suggestions;
  const options = suggestions.map((value) => ({
    value,
    label: linesOf(value).join(' and '),
    hint: `saves ${value.saves}`,
  }));
  return chooseSome({ message: 'Which rules should be added?', options });
}

export async function suggest(options: SuggestOptions): Promise<void> {
  if (!/^[1-9]\d*$/.test(options.min)) throw new UsageError(`--min: "${options.min}" is not a count.`);
  const since = parseTime(options.since, '--since');
  const config = await configFor(options, true);
  const suggestions = await suggestRules(
    config,
    await (options.from
      ? answersOfClient(config, options.from, since)
      : withStore(config, (store) => answersInRecord(store, config, since))),
    Number(options.min),
  );
  if (options.json) printJson(suggestions);
  else if (suggestions.length === 0)
    print(`Nothing to suggest. It takes ${options.min} approvals of like calls, and no refusal of one.`);
  else
    for (const [index, one] of suggestions.entries()) {
      const saving = `${one.together ? 'together ' : ''}would have saved ${plural(one.saves, 'prompt')}`;
      print(`${index + 1}. ${[...linesOf(one), saving].join('\n   ')}`);
    }
  if (suggestions.length === 0) return;
  if (!options.apply) return remark('Add them with --apply, or some with --apply NUMBER…');

  const chosen = await choose(suggestions, options.apply);
  if (chosen.length === 0) return;
  const file = fileToEdit(config);
  const added = [...new Map(chosen.flatMap(rulesIn).map((rule) => [canonical(rule), rule])).values()];
  await saveEdit(config, file, { added });
  remark(`Added ${plural(added.length, 'rule')} to ${file}.`);
}
