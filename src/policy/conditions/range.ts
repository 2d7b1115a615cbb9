import { compareNumbers, isNumeric, type Numeric } from '../../base/json/decimal.js';
import { type Condition, Doubt } from '../../call/condition.js';

const NOT_A_NUMBER = new Doubt('give it as a number');

export function min(bound: Numeric): Condition {
  return { test: (item) => (isNumeric(item) ? compareNumbers(item, bound) >= 0 : NOT_A_NUMBER) };
}

export function max(bound: Numeric): Condition {
  return { test: (item) => (isNumeric(item) ? compareNumbers(item, bound) <= 0 : NOT_A_NUMBER) };
}
