import { describe, expect, test } from 'vitest';
import { allows } from '../support/judge.js';
import { lacks } from '../support/needs.js';
import { postgres, sqlite } from './sql-databases.js';
import { referee } from './sql-referee.js';

const openers = lacks('PostgreSQL') ? [sqlite] : [sqlite, postgres];

describe('in real databases', () => {
  test('a query that is allowed does no more than its verdict saw', async () => {
    const { faults, completed } = await referee({ allows, openers, seed: 1, count: 1000 });
    expect(faults).toEqual([]);
    expect(Math.min(...Object.values(completed))).toBeGreaterThan(150);
  });

  test('the referee catches a judge that allows everything', async () => {
    const { faults } = await referee({ allows: () => true, openers: [sqlite], seed: 1, count: 200 });
    expect(faults.length).toBeGreaterThan(5);
  });
});
