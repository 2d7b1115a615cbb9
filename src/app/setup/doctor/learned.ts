import { inline } from '../../../base/edit/append.js';
import { asList } from '../../../base/json/values.js';
import { labelOf } from '../../../call/tool.js';
import { scopeOf } from '../../../policy/learning/scope.js';
import { Policy } from '../../../policy/policy.js';
import type { Conditions, RuleOf } from '../../../policy/rule.js';
import type { Store } from '../../../store/store.js';
import type { Config } from '../../config/load.js';
import type { Answered } from '../../replay/asked-again.js';
import { answersInRecord } from '../../replay/past-answers.js';
import type { Problem } from './problem.js';

type Rule = RuleOf<never>;

const LEARNED_KEYS = ['allow', 'as', 'does', 'when', 'only'];

/** The one effect and its conditions, of a rule in the form that "always allow" writes, but for its project. */
function learnedClause(rule: RuleOf<unknown>): [kind: string, conditions: Conditions] | undefined {
  const [[kind = '', conditions] = [], other] = Object.entries(rule.does ?? {});
  const isForOneTool = typeof rule.allow === 'string' && !rule.allow.includes('*');
  const isPlain =
    Object.keys(rule).every((key) => LEARNED_KEYS.includes(key)) &&
    !other &&
    !kind.includes('|') &&
    !rule.when?.command;
  return isForOneTool && isPlain && typeof conditions === 'object' && !conditions.with
    ? [kind, conditions]
    : undefined;
}

/** What would be learned today from the approved calls that the rule covers. */
async function narrowForms(rule: Rule, kind: string, answers: Answered[]): Promise<Rule[]> {
  const forms: Rule[] = [];
  for (const call of answers.filter(({ approved, tool }) => approved && labelOf(tool) === rule.allow)) {
    const [trial] = await new Policy(Policy.from([rule], 'ask', '/').rules, 'ask', call.descriptions).try(
      call,
    );
    const covered = (trial?.effects ?? []).map((effect) => JSON.stringify(effect));
    if (covered.length === 0) continue;
    const scope = await scopeOf(call, (effect) => !covered.includes(JSON.stringify(effect)));
    forms.push(
      ...(scope ?? []).filter(({ does = {} }) => kind in does).map((one) => ({ allow: rule.allow, ...one })),
    );
  }
  return forms;
}

/** Learned rules that hold in every project, or with any options. They stay in force until the user changes them. */
export async function examineLearned(config: Config, store: Store): Promise<Problem[]> {
  const problems: Problem[] = [];
  let answers: Answered[] | undefined;
  for (const [index, written] of (config.written.rules ?? []).entries()) {
    const [kind, conditions] = learnedClause(written) ?? [];
    if (!kind || !conditions) continue;
    const rule = { ...written, via: undefined };
    const takesAnyWords = (kind === 'other' || kind === 'send') && conditions.command !== undefined;
    answers ??= await answersInRecord(store, config);
    const known = (await narrowForms(rule, kind, answers)).filter(({ project }) => project || takesAnyWords);
    if (known.length === 0 && !takesAnyWords) continue;
    const bare = { ...rule, does: { [kind]: { ...conditions, with: [] } }, project: '/path/to/project' };
    const forms = [...new Set((known.length > 0 ? known : [bare]).map(inline))].slice(0, 5);
    const reach = takesAnyWords ? `"${asList(conditions.command).join('", "')}" with any options, and ` : '';
    problems.push({
      level: 'warning',
      message: `${config.source.where(['rules', index])}: Rule ${index + 1} allows ${reach || 'the same '}in every project.`,
      fix: `If that is more than you meant, replace it with: ${forms.join(', ')}`,
    });
  }
  return problems;
}
