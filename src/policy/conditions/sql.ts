import { remembered, spend } from '../../call/budget.js';
import { type Condition, Doubt } from '../../call/condition.js';
import type { Statement } from '../../effects/sql/classify.js';
import { readSql } from '../../effects/sql/read.js';
import type { SqlKind } from '../rule.js';

export function sql(wanted: SqlKind[]): Condition<Statement> {
  return {
    split(value, reading) {
      if (typeof value !== 'string') return new Doubt('give it as SQL in a string');
      return remembered(reading, `sql:${value}`, () => readSql(value, (points) => spend(reading, points)));
    },
    test(statement, { certain }) {
      const doubt = statement.doubt === undefined ? undefined : new Doubt(statement.doubt);
      const fits = [...statement.kinds].map((kind) => wanted.includes(kind));
      if (certain) return fits.includes(false) ? false : (doubt ?? true);
      return fits.includes(true) || (doubt ?? false);
    },
  };
}
