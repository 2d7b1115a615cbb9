import type { Usage } from '../policy/usage.js';
import type { Finding } from '../policy/verdict.js';
import type { Check } from './context.js';

/** The asks that these allow rules turn into because their limits are used up. */
async function exceededLimits(
  allows: Finding<unknown>[],
  caller: string,
  usage: Usage,
): Promise<Finding<never>[]> {
  const limited = [...new Map(allows.filter(({ limit }) => limit).map((rule) => [rule.id, rule])).values()];
  const exceeded = await usage.take(
    caller,
    limited.flatMap(({ id, limit }) => (limit ? { ruleId: id, ...limit } : [])),
  );
  return exceeded.map(({ ruleId, calls, seconds }) => ({
    id: `limit:${ruleId}`,
    action: 'ask',
    label: `the limit of ${limited.find(({ id }) => id === ruleId)?.label}`,
    reason: `It allows ${calls} in ${seconds} s, and those are used up.`,
    needsPerson: true,
  }));
}

/** Counts allowed calls against the limits of the rules that allow them. */
export function limits(usage: Usage): Check {
  return {
    admit: async ({ caller = '' }, { findings }) =>
      findings.some(({ limit }) => limit) ? exceededLimits(findings, caller, usage) : [],
  };
}
