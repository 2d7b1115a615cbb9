import { findingsIn, type Policy, type Subject } from './policy.js';
import type { Trial } from './policy-rule.js';
import { type Finding, type Verdict, verdictOf } from './verdict.js';

/** The one function behind every verdict: a real call's, `explain`'s and `replay`'s. It changes nothing. */
export async function evaluate<Via>(
  policy: Policy<Via>,
  subject: Subject,
  guards: Finding<never>[],
): Promise<Verdict<Via> & { trials: Trial<Via>[] }> {
  const trials = await policy.try(subject);
  const { action, findings } = verdictOf(findingsIn(trials), guards, policy.fallback);
  return { action, findings, trials };
}
