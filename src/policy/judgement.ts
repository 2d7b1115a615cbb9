import type { JsonObject } from '../base/json/values.js';
import type { Memo } from '../call/budget.js';
import type { Decision } from '../call/decision.js';
import type { Effect } from '../call/effect.js';
import type { Trial } from './policy-rule.js';
import type { Verdict } from './verdict.js';

/** The verdict on one version of a call's arguments, with all that led to it, on the facts of one moment. */
export interface Judgement<Via = unknown> extends Verdict<Via> {
  /** As an approver would edit them. */
  arguments: JsonObject;
  /** What would run, where the tool's schema makes something else of them. */
  parsed?: JsonObject;
  trials: Trial<Via>[];
  /** Worked out once, and only if a rule, a card or a stage needs them. */
  effects(): Promise<Effect[]>;
  memo: Memo;
  time: number;
}

/** A decision, with the last judgement before it, and the verdict that was put to someone if there was one. */
export type Judged<Ending = Decision> = Ending & { judgement?: Judgement; asked?: Verdict<unknown> };
