import { compareNumbers, isNumeric } from '../../base/json/decimal.js';
import { sameJson } from '../../base/json/digest.js';
import { type Condition, Doubt } from '../../call/condition.js';

function typeOf(value: unknown): string {
  if (isNumeric(value)) return 'number';
  return value === null ? 'null' : typeof value;
}

function same(a: unknown, b: unknown): boolean {
  if (isNumeric(a) && isNumeric(b)) return compareNumbers(a, b) === 0;
  return typeof a === 'object' ? sameJson(a, b) : a === b;
}

export function oneOf(wanted: unknown[]): Condition {
  if (wanted.some(Array.isArray)) {
    throw new Error('a list is judged element by element, so name the elements with "oneOf"');
  }
  const types = new Set(wanted.map(typeOf));
  // A server may take "true" for true, so another type is a doubt and not a difference.
  const wrongType = new Doubt(`give it as ${[...types].join(' or ')}`);
  const onlyNull = wanted.every((value) => value === null);
  return {
    test: (item) =>
      wanted.some((value) => same(value, item)) || (!onlyNull && !types.has(typeOf(item)) && wrongType),
  };
}
