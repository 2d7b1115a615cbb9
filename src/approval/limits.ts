import type { Call } from '../call/call.js';
import { fromUnits, toUnits } from '../json/decimal.js';
import { findArgument } from '../policy/arguments.js';
import type { Trial } from '../policy/policy-rule.js';
import type { Exceeded, Limit, Usage } from '../policy/usage.js';
import type { Finding } from '../policy/verdict.js';
import type { Check } from './context.js';

/** A list adds up. There is no amount if any of it is missing, negative or not a plain decimal. */
function amountIn({ tool, arguments: args }: Call, name: string): bigint | undefined {
  const amounts = findArgument(name, args, tool.inputSchema, new Map()).values.map(toUnits);
  const isReadable = amounts.length > 0 && amounts.every((amount) => amount !== undefined);
  return isReadable ? amounts.reduce((sum, amount) => sum + amount, 0n) : undefined;
}

/** The limits of the rules that allow the call, whether or not a stricter rule asks about it too. */
function limitsOf(call: Call, trials: Trial<unknown>[]): (Limit & { label: string; sum?: string })[] {
  const rules = new Map(
    trials.filter(({ matched, rule }) => matched && rule.rule.limit).map(({ rule }) => [rule.id, rule]),
  );
  return [...rules.values()].flatMap(({ id, label, rule: { limit } }) => {
    if (!limit) return [];
    const { calls, seconds, sum, max } = limit;
    const budget = sum ? { max: toUnits(max) ?? 0n, amount: amountIn(call, sum) } : undefined;
    return { ruleId: id, label, sum, calls, seconds, budget };
  });
}

function whyExceeded({ calls, seconds, budget, spent }: Exceeded, sum?: string): string {
  if (!budget || (budget.amount !== undefined && spent + budget.amount <= budget.max))
    return `It allows ${calls} in ${seconds} s, and those are used up.`;
  const wanted =
    budget.amount === undefined
      ? 'has no amount of 0 or more that can be read'
      : `is for ${fromUnits(budget.amount)}`;
  return `It allows "${sum}" to add up to ${fromUnits(budget.max)} in ${seconds} s. ${fromUnits(spent)} is used, and this call ${wanted}.`;
}

/** Counts allowed calls against the limits of the rules that allow them. */
export function limits(usage: Usage) {
  /** The calls that have taken from a budget, and are not yet known to have been sent. */
  const spending = new Set<string>();
  const refund = async ({ id }: Call) => (spending.delete(id) ? usage.refund(id) : undefined);
  const note = ({ id }: Call) => {
    // With no gate, nobody says how a call ended.
    if (spending.add(id).size > 10_000) spending.delete(spending.values().next().value ?? '');
  };
  const check: Check = {
    async admit(call, { trials }) {
      const limited = trials.some(({ rule }) => rule.terms.limit) ? limitsOf(call, trials) : [];
      if (limited.length === 0) return [];
      const exceeded = await usage.take({ id: call.id, caller: call.caller ?? '' }, limited);
      if (exceeded.length === 0 && limited.some(({ budget }) => budget)) note(call);
      return exceeded.map((limit): Finding<never> => {
        const { label, sum } = limited.find(({ ruleId }) => ruleId === limit.ruleId) ?? {};
        return {
          id: `limit:${limit.ruleId}`,
          action: 'ask',
          label: `the limit of ${label}`,
          reason: whyExceeded(limit, sum),
          needsPerson: true,
        };
      });
    },
    async admitApproved(call, { trials }) {
      const budgets = limitsOf(call, trials).filter(({ budget }) => budget);
      if (budgets.length === 0) return;
      await usage.charge({ id: call.id, caller: call.caller ?? '' }, budgets);
      note(call);
    },
  };
  return {
    ...check,
    afterRefusal: refund,
    afterRun: ({ call }: { call: Call }, { wasSent = true }) =>
      wasSent ? void spending.delete(call.id) : refund(call),
  };
}
