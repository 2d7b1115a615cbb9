import { DEMAND, panelsOf } from '../call/ask.js';
import type { Verdict } from '../policy/verdict.js';
import type { Regime } from './context.js';
import { lastResort, type Strategy, traitsOf } from './traits.js';

/** Who answers in a strategy's place when only a person may. */
function standIn(strategy: Strategy, { findings }: Verdict<unknown>, regime: Regime): Strategy | undefined {
  const last = lastResort(strategy);
  const { demand, isUnattended } = traitsOf(last);
  if (demand !== DEMAND.nobody || isUnattended) return last;
  // With no inbox, a program's own strategy answers for a limit, but not for what a deny rule may forbid.
  return regime.elicitation ?? (findings.some(({ mayBeDenied }) => mayBeDenied) ? undefined : last);
}

/** Who answers an ask. There is nobody when it needs the inbox and no proxy is running. */
export function chooseStrategy(verdict: Verdict<Strategy>, regime: Regime): Strategy | undefined {
  const { findings } = verdict;
  const named = [...new Set(findings.map(({ via }) => via ?? regime.strategy))];
  const demand = Math.max(...named.map((strategy) => traitsOf(strategy).demand));
  const [first, ...tied] = named.filter((strategy) => traitsOf(strategy).demand === demand);
  if (!first || demand === DEMAND.never) return first;
  if (tied.length > 0 || panelsOf(findings).length > 0) return regime.web;
  return findings.some(({ needsPerson }) => needsPerson) ? standIn(first, verdict, regime) : first;
}

/** Whether the call is refused with nobody asked. */
export function denies(verdict: Verdict<Strategy>, regime: Regime): boolean {
  const strategy = verdict.action === 'ask' && chooseStrategy(verdict, regime);
  return strategy ? traitsOf(strategy).demand === DEMAND.never : verdict.action === 'deny';
}

function waitsInInbox(strategy: Strategy): boolean {
  const { service, demand } = traitsOf(lastResort(strategy));
  return service !== undefined || demand === DEMAND.dialog || demand === DEMAND.person;
}

/** Whether the rules or the default can leave a request waiting. */
export function canAskPerson({ policy: { rules, fallback = 'ask' }, strategy }: Regime): boolean {
  const asking = rules
    .filter(({ action, rule }) => action === 'ask' || rule.limit || rule.doubt === 'ask')
    .map(({ rule }) => rule);
  return (
    (fallback === 'ask' && waitsInInbox(strategy)) ||
    asking.some(({ via = strategy, approvers, quorum }) => approvers || quorum || waitsInInbox(via))
  );
}
