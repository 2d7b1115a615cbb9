import type { Ruling } from '../approval/ruling.js';
import { sameJson } from '../json/digest.js';
import { evaluate } from '../policy/evaluate.js';
import { Policy } from '../policy/policy.js';
import type { RuleOf } from '../policy/rule.js';
import { labelOf } from '../tools/tool.js';
import { type Scoped, scopeOf } from './scope.js';

/** The allow rules that "always allow" adds to the config. */
export type Lesson = RuleOf<never>[];

/** There is one only where nothing but the default asks, and these rules would allow the call. */
export async function lessonFor(
  call: Scoped & { caller?: string },
  { findings, trials, effects }: Pick<Ruling, 'findings' | 'trials' | 'effects'>,
): Promise<Lesson | undefined> {
  const allow = labelOf(call.tool);
  // A name with a star in it would be read as a pattern.
  if (allow.includes('*') || !findings.every(({ id, action }) => id === 'default' && action === 'ask'))
    return undefined;
  const covering = trials.filter(({ rule, effects }) => rule.action === 'allow' && effects && !rule.rule.as);
  const covered = covering.flatMap(({ effects = [] }) => effects);
  const open = (await effects()).filter((effect) => !covered.includes(effect));
  // An approved recipe is remembered as it is, and needs no rule.
  if (open.length > 0 && open.every(({ recipe }) => recipe)) return undefined;
  const scope = await scopeOf(call, (effect) => covered.some((other) => sameJson(other, effect)));
  if (!scope) return undefined;
  const lesson = scope.map((rule) => ({ allow, ...rule }));
  const rules = [...covering.map(({ rule }) => rule), ...Policy.from<never>(lesson, 'ask', '/').rules];
  const verdict = await evaluate(
    new Policy(rules, 'ask', call.descriptions),
    { ...call, isShown: true },
    [],
  ).catch(() => undefined);
  return verdict?.action === 'allow' ? lesson : undefined;
}
