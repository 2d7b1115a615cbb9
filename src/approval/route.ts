import { DEMAND, panelsOf } from '../call/ask.js';
import type { Verdict } from '../policy/verdict.js';
import type { Rules } from './grounds.js';
import { demandOf, lastResort, type Strategy, traitsOf } from './traits.js';

/** Who answers in a strategy's place when only a person may. */
function standIn(strategy: Strategy, { findings }: Verdict<unknown>, rules: Rules): Strategy | undefined {
  const last = lastResort(strategy);
  if (demandOf(last) !== DEMAND.nobody || traitsOf(last).answeredBy === 'list') return last;
  // With no inbox, a program's own strategy answers for a limit, but not for what a deny rule may forbid.
  return rules.elicitation ?? (findings.some(({ mayBeDenied }) => mayBeDenied) ? undefined : last);
}

/** Who answers an ask. There is nobody when it needs the inbox and no proxy is running. */
export function chooseStrategy(verdict: Verdict<Strategy>, rules: Rules): Strategy | undefined {
  const { findings } = verdict;
  const named = [...new Set(findings.map(({ via }) => via ?? rules.strategy))];
  const demand = Math.max(...named.map((strategy) => demandOf(strategy)));
  const [first, ...tied] = named.filter((strategy) => demandOf(strategy) === demand);
  if (!first || demand === DEMAND.never) return first;
  if (tied.length > 0 || panelsOf(findings).length > 0) return rules.web;
  return findings.some(({ needsPerson }) => needsPerson) ? standIn(first, verdict, rules) : first;
}

/** Whether the call is refused with nobody asked. */
export function denies(verdict: Verdict<Strategy>, rules: Rules): boolean {
  const strategy = verdict.action === 'ask' && chooseStrategy(verdict, rules);
  return strategy ? demandOf(strategy) === DEMAND.never : verdict.action === 'deny';
}

function waitsInInbox(strategy: Strategy): boolean {
  return ['person', 'client', 'service'].includes(traitsOf(lastResort(strategy)).answeredBy ?? '');
}

/** Whether the rules or the default can leave a request waiting. */
export function canAskPerson({ policy: { rules, fallback = 'ask' }, strategy }: Rules): boolean {
  const asking = rules
    .filter(({ action, rule }) => action === 'ask' || rule.limit || rule.doubt === 'ask')
    .map(({ rule }) => rule);
  return (
    (fallback === 'ask' && waitsInInbox(strategy)) ||
    asking.some(({ via = strategy, approvers, quorum }) => approvers || quorum || waitsInInbox(via))
  );
}
