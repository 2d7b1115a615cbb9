import { inline } from '../../base/edit/append.js';
import { digest } from '../../base/json/digest.js';
import { asList } from '../../base/json/values.js';
import { plural } from '../../base/text/visible.js';
import { labelOf } from '../../call/tool.js';
import { type Choice, choosing, type RuleEdit, recommending, type Surveyed } from '../../policy/choices.js';
import { actionOf, type RuleOf, STRICTEST_FIRST } from '../../policy/rule.js';
import { ruleInWords } from '../../policy/words.js';
import type { Listing } from '../../store/listings.js';
import type { Store } from '../../store/store.js';
import type { PlanView, RuleView } from '../../web/tool-views.js';
import { droppedBy, edited } from '../config/edit.js';
import type { Config } from '../config/load.js';
import { compareOnRecent } from './recent.js';
import { namedBy, surveyOf, waysFor, waysInWords } from './survey.js';

/** A config with the very text that it was loaded from. */
export interface Draft {
  config: Config;
  text: string;
}

/** An edit, and the choice and the tools that it is for, if it is for any. */
export interface Wish {
  edit: RuleEdit;
  choice?: Choice;
  tools?: Surveyed[];
}

export const viewOf = (rule: RuleOf<unknown>, all = false): RuleView => ({
  words: ruleInWords(rule, all),
  text: inline(rule),
});

export function wishFor(
  { policy, written }: Config,
  listings: Listing[],
  choice: Choice,
  patterns: string[],
): Wish {
  const isNamed = namedBy(patterns);
  const tools = listings.flatMap((listing) => surveyOf(policy, listing)).filter(({ tool }) => isNamed(tool));
  const rules = written.rules ?? [];
  const edit =
    choice === 'recommended' ? recommending(policy, rules, tools) : choosing(rules, patterns, choice);
  return { edit, choice, tools };
}

/** The stricter rules that will still decide calls of the chosen tools. */
function stillWinning({ policy }: Config, { choice, tools = [] }: Wish): string[] {
  const byWords = new Map<string, string[]>();
  if (choice !== 'allow' && choice !== 'ask' && choice !== 'recommended') return [];
  for (const one of choice === 'recommended' ? tools.filter(({ group }) => group === 'reads') : tools) {
    const rank = STRICTEST_FIRST.indexOf(choice === 'ask' ? 'ask' : 'allow');
    const ways = waysFor(policy, one);
    const stricter = ways.filter(({ action, rule }) => rule && STRICTEST_FIRST.indexOf(action) < rank);
    // That the preset still guards secrets is what the recommended rules are meant to do.
    if (stricter.length === 0 || (choice === 'recommended' && ways.some(({ action }) => action === 'allow')))
      continue;
    const words = `${stricter.length < ways.length ? ', for some calls' : ''}. ${waysInWords(stricter)}`;
    byWords.set(words, [...(byWords.get(words) ?? []), labelOf(one.tool)]);
  }
  return [...byWords].map(
    ([words, [first, ...rest]]) =>
      `Another rule still wins for ${first}${rest.length > 0 ? ` and ${plural(rest.length, 'other')}` : ''}${words}`,
  );
}

export const stampOf = ({ text }: Draft, { edit }: Wish) => digest([text, edit]);

/** What a wish would write, and what would come of it. It throws if the config would not load then. */
export async function planFor(store: Store, draft: Draft, wish: Wish): Promise<PlanView> {
  const { config, text } = draft;
  const { added = [] } = wish.edit;
  const removed = droppedBy(wish.edit, config.written.rules ?? []);
  const after = await config.withText(edited(text, config.file ?? '', wish.edit));
  const patterns = [...added, ...removed].flatMap((rule) => asList(rule[actionOf(rule)]));
  const allowed = new Set(added.flatMap(({ allow }) => asList(allow)));
  const guessed = wish.choice === 'recommended' ? (wish.tools ?? []).filter(({ guess }) => guess) : [];
  return {
    stamp: stampOf(draft, wish),
    adds: added.map((rule) => viewOf(rule, true)),
    removes: removed.map((rule) => viewOf(rule, true)),
    guessed: guessed.map(({ tool }) => labelOf(tool)).filter((label) => allowed.has(label)),
    stillWins: stillWinning(after, wish),
    ...(await compareOnRecent(store, config, after, patterns)),
  };
}
