import { canonical } from '../../base/json/digest.js';
import { labelOf } from '../../call/tool.js';
import { evaluate } from '../../policy/evaluate.js';
import type { Lesson } from '../../policy/learning/lesson.js';
import { Policy } from '../../policy/policy.js';
import { isIntact } from '../../store/audit/past.js';
import type { Config } from '../config/load.js';
import { type Answered, type Prompt, promptsAmong, savedBy } from './asked-again.js';

type Rule = Lesson[number];

/** How many approvals of like calls it takes, unless the user says otherwise. */
export const USUAL_APPROVALS = 3;

export interface Suggestion {
  rule: Rule;
  /** Further rules, where the calls need them all. */
  together?: Lesson;
  /** How many of the answered calls run unasked in a replay with these rules added. */
  saves: number;
}

export const rulesIn = ({ rule, together = [] }: Suggestion): Lesson => [rule, ...together];

/** Whether the rule covers any of what a person refused. What the record masked or cut may have been anything. */
async function touchesRefused(rule: Rule, refused: Answered[]): Promise<boolean> {
  const { rules } = Policy.from([rule], 'ask', '/');
  for (const call of refused.filter(({ tool }) => labelOf(tool) === rule.allow)) {
    const judged = rule.does
      ? Object.values(call.arguments)
      : Object.keys(rule.when ?? {}).map((name) => call.arguments[name]);
    if (!isIntact(judged)) return true;
    const { trials } = await evaluate(new Policy(rules, 'ask', call.descriptions), call, []);
    if (trials.some(({ matched, effects }) => matched || effects?.length)) return true;
  }
  return false;
}

/** The narrowest allow rules for what a person kept approving, and none that would let through what they refused. */
export async function suggestRules(
  config: Config,
  answered: Answered[],
  minimum: number,
): Promise<Suggestion[]> {
  const prompts = await promptsAmong(config, answered);
  const refused = answered.filter(({ approved }) => !approved);
  const counts = new Map<string, { rule: Rule; approvals: number }>();
  for (const rule of prompts.flatMap(({ lesson }) => lesson))
    counts.set(canonical(rule), { rule, approvals: (counts.get(canonical(rule))?.approvals ?? 0) + 1 });
  const fit = new Map<string, Rule>();
  for (const [key, { rule, approvals }] of counts)
    if (approvals >= minimum && isIntact(rule) && !(await touchesRefused(rule, refused))) fit.set(key, rule);

  const suggestions: Suggestion[] = [];
  const spared = new Set<Prompt>();
  async function tryOut(rules: Lesson): Promise<void> {
    const [rule, ...others] = rules;
    const saved = await savedBy(rules, prompts, config);
    for (const prompt of saved) spared.add(prompt);
    if (rule && saved.length > 0)
      suggestions.push({ rule, ...(others.length > 0 && { together: others }), saves: saved.length });
  }
  for (const rule of fit.values()) await tryOut([rule]);
  const tried = new Set<string>();
  for (const prompt of prompts) {
    const keys = prompt.lesson.map((rule) => canonical(rule)).sort();
    if (keys.length < 2 || spared.has(prompt) || tried.has(keys.join())) continue;
    tried.add(keys.join());
    if (keys.every((key) => fit.has(key))) await tryOut(prompt.lesson);
  }
  return suggestions.sort((a, b) => b.saves - a.saves);
}
