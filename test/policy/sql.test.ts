import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allows, denies } from '../support/judge.js';

test.each([
  'SELECT 1;',
  "select date_trunc('month', created_at) m, count(*) filter (where paid), round(avg(total)::numeric, 2) from orders where created_at > now() - interval '1 year' group by 1 order by 1",
  'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9) SELECT i, lag(i) OVER (ORDER BY i) FROM n',
  'SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total) FROM orders',
  "SELECT `order`, DATE_FORMAT(at, '%Y'), GROUP_CONCAT(DISTINCT name SEPARATOR ', ') FROM `t` GROUP BY 1, 2 LIMIT 5, 10",
  "SELECT strftime('%Y', at), json_extract(data, '$.a') FROM t WHERE name LIKE '%; DROP TABLE t%' -- note",
  "SELECT data->>'a', data #>> '{b,c}', ARRAY[lower(a)] FROM t, generate_series(1, 3) g WHERE a ~ '\\d+' AND b = ANY(ARRAY[1,2])",
  'SELECT DISTINCT ON (a) a, CASE WHEN b IS NULL THEN 0 ELSE coalesce(c, 1) END FROM t LEFT JOIN u USING (id) WHERE EXISTS (SELECT 1 FROM v)',
  '/* monthly */ SELECT EXTRACT(YEAR FROM at), CAST(a AS text), pg_catalog.lower(b) FROM t',
  'EXPLAIN ANALYZE SELECT * FROM t',
  'SHOW TABLES',
  'DESCRIBE t',
  'PRAGMA table_info(users);',
])('reads: %s', async (sql) => {
  expect(await allows({ sql: 'read' }, sql)).toBe(true);
  expect(await denies({ sql: ['write', 'schema'] }, sql)).toBe(false);
});

test.each([
  'SELECT 1; DELETE FROM t',
  'WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d',
  'WITH d AS (SELECT 1) UPDATE t SET a = 1',
  'SELECT * INTO copy FROM t',
  "SELECT 1 INTO OUTFILE '/tmp/a'",
  'EXPLAIN ANALYZE DELETE FROM t',
  "SELECT setval('s', 1)",
  "SELECT * FROM dblink('x', 'drop table t')",
  'SELECT public.lower(a) FROM t',
  'SELECT 1 FROM t ORDER BY sleep(9)',
  'SELECT * FROM t FOR UPDATE',
  'SELECT @a := 1',
  'SELECT 1 /*!50000 ; DELETE FROM t */',
  'SELECT 1 /*M! ; DELETE FROM t */',
  "SELECT '\\''; DELETE FROM t ??; -- '",
  "SELECT 'a\\'; DELETE FROM t ??; --'",
  'SELECT 1 --1; DELETE FROM t ??',
  'SELECT 1 # 1; DELETE FROM t ??',
  'SELECT 1 /* /* */ ; DELETE FROM t ?? */',
  'SELECT $a$; DELETE FROM t ??; $a$',
  'SELECT 1 -- \r; DELETE FROM t',
  "SELECT '\\'', sleep(9) ?? -- '",
  'PRAGMA journal_mode = off',
  'CALL clean()',
  'COMMIT',
  'nonsense',
])('is not a read, and is caught by a deny of changes: %j', async (sql) => {
  expect(await allows({ sql: 'read' }, sql)).toBe(false);
  expect(await denies({ sql: ['write', 'schema'] }, sql)).toBe(true);
});

test('data changes and schema changes are told apart', async () => {
  expect(await allows({ sql: 'write' }, 'INSERT INTO t SELECT * FROM u; UPDATE t SET a = 1')).toBe(true);
  expect(await denies({ sql: 'schema' }, 'DELETE FROM t WHERE a = 1')).toBe(false);
  for (const sql of ['DROP TABLE t', 'ALTER TABLE t ADD b int', 'TRUNCATE t', 'CREATE INDEX i ON t (a)'])
    expect(await allows({ sql: ['read', 'write'] }, sql)).toBe(false);
});

test('SQL that is judged a read changes nothing in real SQLite', async () => {
  const change = fc.constantFrom(
    'DELETE FROM t',
    'UPDATE OR IGNORE t SET a = 2',
    'REPLACE INTO t VALUES (3)',
    'DROP TABLE t',
    'PRAGMA user_version = 1',
    'WITH x AS (SELECT 1) DELETE FROM t',
    'ANALYZE',
  );
  const noise = fc.constantFrom(
    "'",
    "'a'",
    "\\'",
    '"',
    '`',
    '[',
    ']',
    '--',
    '-- ',
    '#',
    '/*',
    '*/',
    '$$',
    '\n',
    ' ',
    ' ',
    ';',
    ';',
    ', 1',
    ' FROM t',
    'SELECT 1',
    '\\',
  );
  const script = fc
    .array(
      fc.oneof(
        { arbitrary: noise, weight: 4 },
        change.map((sql) => `; ${sql};`),
      ),
      { maxLength: 6 },
    )
    .map((parts) => `SELECT 1 ${parts.join('')}`);
  const db = new DatabaseSync(':memory:');
  db.exec('CREATE TABLE t (a); INSERT INTO t VALUES (1)');
  const state = () =>
    JSON.stringify(
      ['SELECT * FROM t', 'SELECT sql FROM sqlite_master', 'PRAGMA user_version'].map((sql) =>
        db.prepare(sql).all(),
      ),
    );
  const before = state();
  let reads = 0;
  for (const sql of fc.sample(script, { seed: 7391, numRuns: 8000 })) {
    if (!(await allows({ sql: 'read' }, sql))) continue;
    reads++;
    try {
      db.exec(sql);
    } catch {
      // A read that SQLite rejects part-way must still have changed nothing.
    }
    expect([sql, state()]).toEqual([sql, before]);
  }
  expect(reads).toBeGreaterThan(1000);
});
