import { canonical } from '../json/digest.js';
import { type JsonObject, mapValues } from '../json/values.js';
import type { Site } from '../policy/conditions/condition.js';
import { evaluate } from '../policy/evaluate.js';
import { Policy, type Subject } from '../policy/policy.js';
import type { Conditions } from '../policy/rule.js';
import type { Verdict } from '../policy/verdict.js';
import { narrowScope, type Scope } from '../requests/grants/scopes.js';
import { labelOf } from '../tools/tool.js';
import { isIntact } from './past.js';

/** A call that a person answered. */
export interface Answered extends Subject {
  approved: boolean;
  site: Site;
}

export interface Suggestion {
  rule: { allow: string; when?: Scope };
  /** How many of the recorded prompts it would have spared. */
  saves: number;
}

/** With nothing to narrow by, only calls that were all alike make a rule. */
function exactScope(args: JsonObject): Scope | undefined {
  const simple = Object.entries(args).every(
    ([name, value]) => !/[.|]/.test(name) && typeof value !== 'object' && String(value).length <= 200,
  );
  return simple ? mapValues(args, (equals): Conditions => ({ equals })) : undefined;
}

/** Arguments that may widen what a call does, and that the scope leaves free: flags keep the values that were approved. */
function withFlags(scope: Scope, { arguments: args, tool }: Subject): Scope {
  const declared = Object.entries((tool.inputSchema.properties ?? {}) as Record<string, JsonObject | null>);
  const flags = declared.filter(
    ([name, schema]) =>
      schema?.type === 'boolean' && /force|recurs|overwrite|delete|all$/i.test(name) && !/[.|]/.test(name),
  );
  const pinned = flags.map(([name, schema]) => {
    const value = args[name] ?? schema?.default;
    return [name, value === undefined || value === null ? { present: false } : { equals: value }];
  });
  return { ...Object.fromEntries(pinned), ...scope };
}

async function scopeFor(call: Answered): Promise<Scope | undefined> {
  const scope = await narrowScope(call.arguments, call.site ?? { local: true });
  return scope ? withFlags(scope, call) : exactScope(call.arguments);
}

/** The narrowest allow rules for what a person kept approving, and none that would let through what they refused. */
export async function suggestRules(
  verdictOn: (call: Answered) => Promise<Verdict<unknown>>,
  answered: Answered[],
  minimum: number,
): Promise<Suggestion[]> {
  const suggestions: Suggestion[] = [];
  for (const label of new Set(answered.map(({ tool }) => labelOf(tool)))) {
    // A name with a star in it would be read as a pattern.
    if (label.includes('*')) continue;
    const calls = answered.filter(({ tool }) => labelOf(tool) === label);
    const refused = calls.filter(({ approved }) => !approved);
    const asked: Answered[] = [];
    for (const call of calls.filter(({ approved }) => approved)) {
      // An allow rule changes nothing where an ask rule matches.
      const { findings } = await verdictOn(call);
      if (findings.every(({ id, action }) => id === 'default' && action === 'ask')) asked.push(call);
    }
    const scopes = new Map<string, Scope>();
    for (const call of asked) {
      const scope = await scopeFor(call);
      if (scope) scopes.set(canonical(scope), scope);
    }

    const tried: { rule: Suggestion['rule']; covered: Answered[] }[] = [];
    for (const when of scopes.values()) {
      const rule = { allow: label, when: Object.keys(when).length > 0 ? when : undefined };
      const alone = Policy.from([rule], 'ask', '/');
      const matching = async (subjects: Answered[]) => {
        const verdicts = await Promise.all(subjects.map((subject) => evaluate(alone, subject, [])));
        return subjects.filter((_, index) => verdicts[index]?.action === 'allow');
      };
      // What the record masked or cut in a refused call may have been anything.
      const unsure =
        !isIntact(when) ||
        refused.some((call) => Object.keys(when).some((name) => !isIntact(call.arguments[name])));
      if (!unsure && (await matching(refused)).length === 0)
        tried.push({ rule, covered: await matching(asked) });
    }
    const spared = new Set<Answered>();
    for (const { rule, covered } of tried.sort((a, b) => b.covered.length - a.covered.length)) {
      const fresh = covered.filter((call) => !spared.has(call));
      if (fresh.length < minimum) continue;
      for (const call of fresh) spared.add(call);
      suggestions.push({ rule, saves: covered.length });
    }
  }
  return suggestions.sort((a, b) => b.saves - a.saves);
}
