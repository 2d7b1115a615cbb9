import type { Service } from '../channels/service.js';
import type { Policy } from '../policy/policy.js';
import type { ModelSettings } from './ask-model.js';
import type { ApprovalRequest } from './request.js';

/** A symbol, so that a subclass may give its own members any name. */
export const TRAITS = Symbol('traits');

/** What the gate knows of a strategy. */
export interface Traits {
  /** How the record and the model are told who decided. */
  label: string;
  demand: number;
  /** Its own rules. */
  policy: Policy<Strategy>;
  doApprove(request: ApprovalRequest): Promise<unknown>;
  /** Who is asked when it does not decide. */
  escalateTo?: Strategy;
  /** It is for runs with nobody there, so nobody stands in for it. */
  isUnattended?: boolean;
  service?: Service;
  model?: ModelSettings;
}

export interface Strategy {
  readonly [TRAITS]: Traits;
}

export const traitsOf = (strategy: Strategy): Traits => strategy[TRAITS];

/** For the built-in strategies' constructors. */
export function declare(strategy: Strategy, traits: Partial<Traits>): void {
  Object.assign(strategy[TRAITS], traits);
}

/** The strategy that answers when all before it have handed over. */
export function lastResort(strategy: Strategy): Strategy {
  const { escalateTo } = traitsOf(strategy);
  return escalateTo ? lastResort(escalateTo) : strategy;
}
