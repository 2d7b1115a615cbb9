import type { Verdict } from '../policy/verdict.js';
import { DEMAND, panelsOf } from './ask.js';
import type { Rules } from './host.js';
import type { ApprovalStrategy } from './strategy.js';

/** Who answers an ask. There is nobody when it needs the inbox and no proxy is running. */
export function chooseStrategy(
  { findings }: Verdict<ApprovalStrategy>,
  fallback: ApprovalStrategy,
  rules?: Rules,
): ApprovalStrategy | undefined {
  const named = [...new Set(findings.map(({ via }) => via ?? fallback))];
  const demand = Math.max(...named.map((strategy) => strategy.demand));
  const [first, ...tied] = named.filter((strategy) => strategy.demand === demand);
  if (demand === DEMAND.never) return first;
  if (tied.length > 0 || panelsOf(findings).length > 0) return rules?.web;
  return findings.some(({ needsPerson }) => needsPerson) ? first?.standIn(rules) : first;
}
