import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { allows } from '../support/judge.js';
import { lacks } from '../support/needs.js';
import { startPostgres } from '../support/postgres.js';
import { postgres, sqlite } from './sql-databases.js';
import { referee } from './sql-referee.js';

const noPostgres = lacks('PostgreSQL');
const openers = noPostgres ? [sqlite] : [sqlite, postgres];

describe('in real databases', () => {
  test('a query that is allowed does no more than its verdict saw', async () => {
    const { faults, completed } = await referee({ allows, openers, seed: 1, count: 600 });
    expect(faults).toEqual([]);
    expect(Math.min(...Object.values(completed))).toBeGreaterThan(80);
  });

  test('the referee catches a judge that allows everything', async () => {
    const { faults } = await referee({ allows: () => true, openers: [sqlite], seed: 1, count: 200 });
    expect(faults.length).toBeGreaterThan(5);
  });

  test.skipIf(noPostgres)("none of PostgreSQL's volatile functions passes for a column", async () => {
    const cluster = await startPostgres();
    onTestFinished(() => cluster.remove());
    const client = new pg.Client(await cluster.newDatabase());
    await client.connect();
    const { rows } = await client
      .query(`SELECT proname, format_type(proargtypes[0], NULL) AS type FROM pg_proc
        WHERE provolatile = 'v' AND pronargs > 0 AND pronargs - pronargdefaults <= 1`)
      .finally(() => client.end());
    expect(rows.length).toBeGreaterThan(50);
    for (const { proname, type } of rows) {
      const sources = ["lower('a')"];
      if (/^(?:name|text)$/.test(type)) sources.push('user');
      if (/^(?:record|"any"|anyelement|anynonarray|anycompatible)$/.test(type)) sources.push('t');
      for (const source of sources) {
        const sql = `SELECT x.${proname} FROM ${source} x`;
        expect(await allows({ sql: 'read' }, sql), sql).toBe(false);
      }
    }
  });
});
