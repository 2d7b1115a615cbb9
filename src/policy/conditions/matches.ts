import { RE2JS } from 're2js';
import { spend } from '../../call/budget.js';
import { type Condition, Doubt } from '../../call/condition.js';

const POINTS_PER_CHARACTER = 0.5;

export function matches(source: string): Condition {
  const oneLine = RE2JS.compile(source);
  // A line break must not hide text from a deny such as `.*secret.*`, nor add a line to what an allow names.
  const acrossLines = RE2JS.compile(source, RE2JS.DOTALL);
  return {
    test(item, reading) {
      if (typeof item !== 'string') return new Doubt('give it as a string');
      spend(reading, item.length * POINTS_PER_CHARACTER);
      return (reading.certain ? oneLine : acrossLines).matches(item);
    },
  };
}
