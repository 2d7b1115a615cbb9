import { DEMAND } from '../call/ask.js';
import type { Policy } from '../policy/policy.js';

/** What a subclass says of itself, as the second argument of `super()`. */
export interface StrategyTraitsOf<Other> {
  /** How the record and the model are told who decided, as in "denied by the allowlist". */
  name?: string;
  /**
   * Who gives its answers: a `person` whom the proxy reaches itself, the `client`'s own dialog, a `service` that may answer
   * later, a `list` for runs with nobody there, or `nobody`, so that all is refused. Unless set, it is the strategy's own code.
   */
  answeredBy?: 'person' | 'client' | 'service' | 'list' | 'nobody';
  /** The strategy that it hands over to, which is asked at once for what only a person may answer. */
  escalateTo?: Other;
  /** The names of its own options. With this list, an option that nothing knows is an error. */
  options?: string[];
}

/** A symbol, so that a subclass may give its own members any name. */
export const TRAITS = Symbol('traits');

/** What the gate knows of a strategy. */
export interface Traits extends StrategyTraitsOf<Strategy> {
  name: string;
  /** Its own rules. */
  policy: Policy<Strategy>;
}

export interface Strategy {
  readonly [TRAITS]: Traits;
}

export const traitsOf = (strategy: Strategy): Traits => strategy[TRAITS];

const DEMANDS = {
  person: DEMAND.person,
  client: DEMAND.dialog,
  service: DEMAND.nobody,
  list: DEMAND.nobody,
  nobody: DEMAND.never,
};

export const demandOf = (strategy: Strategy): number => DEMANDS[traitsOf(strategy).answeredBy ?? 'service'];

/** The strategy that answers when all before it have handed over. */
export function lastResort(strategy: Strategy): Strategy {
  const { escalateTo } = traitsOf(strategy);
  return escalateTo ? lastResort(escalateTo) : strategy;
}
