import { wildcardMatches } from '../patterns.js';
import { type Condition, Doubt } from './condition.js';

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
