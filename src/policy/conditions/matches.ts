import { RE2JS } from 're2js';
import { type Condition, Doubt } from './condition.js';

export function matches(source: string): Condition {
  const oneLine = RE2JS.compile(source);
  // A line break must not hide text from a deny such as `.*secret.*`, nor add a line to what an allow names.
  const acrossLines = RE2JS.compile(source, RE2JS.DOTALL);
  return {
    test(item, { certain }) {
      if (typeof item !== 'string') return new Doubt('give it as a string');
      return (certain ? oneLine : acrossLines).matches(item);
    },
  };
}
