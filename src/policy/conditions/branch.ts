import { type Condition, Doubt } from '../../call/condition.js';
import { wildcardMatches } from '../../call/patterns.js';

const UNKNOWN = new Doubt('name the branch that it pushes');

export function branch(patterns: string[]): Condition {
  return {
    test(_item, { effect }) {
      const name = effect?.branch;
      if (name === undefined)
        return effect?.command?.slice(0, effect.prefix).includes('push') ? UNKNOWN : false;
      return patterns.some((pattern) => wildcardMatches(pattern, name));
    },
  };
}
