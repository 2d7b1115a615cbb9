import type { Call } from '../call/call.js';
import type { Approval } from '../call/decision.js';
import type { Card } from '../card/card.js';
import type { Effect } from '../effects/effect.js';
import type { Past } from '../policy/past.js';
import type { Policy, Subject } from '../policy/policy.js';
import type { Trial } from '../policy/policy-rule.js';
import type { Finding, Verdict } from '../policy/verdict.js';
import type { Inbox } from '../requests/inbox.js';
import type { Inside } from './request.js';
import type { Strategy } from './traits.js';

/** The rules in force, and who is asked. A reload replaces them as a whole. */
export interface Regime {
  policy: Policy<Strategy>;
  strategy: Strategy;
  /** These two stand in for others. There are none without an inbox. */
  web?: Strategy;
  elicitation?: Strategy;
}

/** A verdict, with all that led to it. */
export interface Ruled extends Verdict<Strategy> {
  trials: Trial<Strategy>[];
  effects(): Promise<Effect[]>;
}

/** A call, as the rules and the checks judge it. */
export type Checked = Subject & Required<Pick<Subject, 'site' | 'memo'>> & Pick<Call, 'pinChange'>;

/** The part of a stage that takes part in a decision. */
export interface Check {
  /** What it has to say beside the rules. That can only tighten, and it changes nothing. */
  findings?(call: Checked): Promise<Finding<never>[]>;
  /** What the call's conversation has been through, for the rules. */
  pastOf?(call: Call): Past;
  /** Counts a call that the rules allow. Its findings turn the verdict into an ask. */
  admit?(call: Call, ruling: Ruled): Promise<Finding<never>[]>;
  /** Counts a call that someone allowed. */
  admitApproved?(call: Call, ruling: Ruled): Promise<void>;
  /** What it adds to the card of a call that is asked about. */
  forCard?(call: Call, ruling: Ruled): Promise<Partial<Card>>;
  beforeAsk?(call: Call): Promise<void>;
  /** Runs after an approval, before the final arguments are judged again. */
  afterApproval?(call: Call, approval: Approval): Promise<Approval>;
}

/** All that a decision draws on. It holds nothing about any one call. */
export interface Context {
  readonly regime: Regime;
  readonly stages: Check[];
  readonly inbox?: Inbox;
  /** Set when another strategy has handed its question over. */
  readonly handedOver?: Inside;
}
