import { readFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { evaluate } from '../../src/policy/evaluate.js';
import { Policy } from '../../src/policy/policy.js';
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
  'SELECT u."Name", "o"."total", public.users.id FROM "Users" u JOIN "Orders" "o" ON "o"."uid" = u.id',
  'SELECT a>=-1, a*-1, a<>-1, a<-1, a=-1, a!=-1, a%-2, a<=+1 FROM t',
  "SELECT t.tags[1], tags[1:2], tags[a:b], t.m[1][2], (string_to_array(a, ','))[1] FROM t",
  'SELECT j.value, j.key, t.a FROM t, json_each(t.data) j',
  'SELECT u.tag, u.n, t.a FROM t CROSS JOIN LATERAL unnest(t.tags) WITH ORDINALITY AS u(tag, n)',
  'WITH c AS (SELECT 1 a) SELECT c.a, s.b FROM c, (SELECT 2 b) s, generate_series(1,2) g',
  'SELECT (jsonb_each(data)).key FROM t',
  'SELECT m.name, p.name, p."notnull" FROM sqlite_master m JOIN pragma_table_info(m.name) p',
  'SELECT u.email, user.id FROM user u, user',
  "SELECT [t].[a], [first name], t.[from date] FROM [t] WHERE lower([a]) = 'x'",
  "SELECT `t`.`a`, count(*) AS 'Total', name AS 'N', sum(a) 'S' FROM `db`.`t` USE INDEX (i) WHERE a = \"x\" AND b <=> NULL",
  "SELECT * FROM t FORCE INDEX FOR JOIN (i) WHERE name = 'O\\'Brien' AND mail = 'a@b.com'",
  'SELECT t.a, count(*) FROM t # per a',
  'SELECT \'a\'::regclass, a::int[], b::varchar(3), c::timestamptz, d::jsonb, e::uuid, f::inet, g::double precision, h::name, i::oid, j::"char", k::pg_catalog.text, l::interval, m::tsvector, n::bytea, o::money FROM t',
  'SELECT CAST(a AS SIGNED), CAST(a AS UNSIGNED), CAST(a AS CHAR), CAST(a AS DECIMAL(10,2)), CONVERT(a, CHAR), CONVERT(a USING utf8mb4), BINARY a, CAST(a AS DATETIME) FROM t',
  "SELECT DATE '2020-01-01', TIMESTAMP WITH TIME ZONE '2020-01-01', now() AT TIME ZONE 'UTC', current_date, current_user, E'a\\n', $$a b$$, x'ff', b'01', N'a', 0x1F, 1e3, .5",
  "SELECT a ILIKE 'x', a NOT LIKE 'x\\_' ESCAPE '\\', a SIMILAR TO 'x', a ~* 'x', a !~ 'x', a IS DISTINCT FROM b, a BETWEEN 1 AND 2, a IN (1,2), a NOT IN (SELECT 1), a > ALL (SELECT 1), a LIKE ANY (ARRAY['a']) FROM t",
  "SELECT d @> '{}', d <@ '{}', d ? 'a', d ?| ARRAY['a'], d #> '{a}', d - 'a', d || d, v @@ to_tsquery('a'), p <-> q, a && b, d @? '$.a' FROM t",
  'SELECT sum(a) OVER w, rank() OVER (PARTITION BY a ORDER BY b DESC NULLS LAST ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM t WINDOW w AS (ORDER BY a RANGE UNBOUNDED PRECEDING)',
  "SELECT string_agg(a, ',' ORDER BY a), count(DISTINCT a), substring(a FROM 1 FOR 2), substr(a,1,2), position('a' IN b), trim(BOTH 'x' FROM a), trim(a, 'x'), ceil(a), floor(a), a COLLATE \"C\", ROW(1,2), ARRAY(SELECT 1), make_interval(days => 1), extract(epoch from a), extract('dow' from a) FROM t",
  'SELECT a FROM t UNION ALL SELECT a FROM u EXCEPT SELECT 1 INTERSECT (SELECT 2) ORDER BY 1 OFFSET 2 ROWS FETCH FIRST 3 ROWS ONLY',
  'SELECT t.*, u.* FROM t NATURAL JOIN u FULL OUTER JOIN (v RIGHT JOIN w USING (a)) ON true GROUP BY GROUPING SETS ((a), ()), ROLLUP (a), CUBE (b) HAVING count(*) > 1 LIMIT ALL',
  'SELECT * FROM t TABLESAMPLE SYSTEM (10) REPEATABLE (1)',
  'SELECT @@version, @@global.max_connections, DATABASE()',
  "SELECT größe, 名前 FROM tablé WHERE a = 'é' COLLATE NOCASE",
  "SELECT a, data #>> '{a}' AS b\n, t.c FROM t\nWHERE (a = 1)",
  "-- don't do it (yet)\nSELECT t.a FROM t; -- done",
  'EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT 1',
  "SHOW FULL COLUMNS FROM t LIKE 'a%'",
  'SHOW CREATE TABLE db.t',
  'SHOW search_path',
  'SELECT `update` FROM t',
  'SELECT [last update], t.[lock] FROM t',
  'PRAGMA main.table_info(t)',
])('reads: %j', async (sql) => {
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
  'SELECT * FROM users end; DROP TABLE users',
  "SELECT ('ids').nextval",
  "SELECT x.nextval FROM lower('ids') x",
  'SELECT x.pg_advisory_lock FROM unnest(ARRAY[1]) x',
  "SELECT (SELECT btrim.pg_read_file FROM trim('a')) FROM t btrim",
  'SELECT x.pg_read_file FROM current_user x',
  'SELECT u.pg_create_physical_replication_slot FROM user u',
  'SELECT (SELECT x.pg_read_file FROM lower(\'a\') U&"x") FROM t x',
  'SELECT a[1].pg_read_file FROM t',
  'SELECT 1::noisy',
  'SELECT CAST(a AS noisy[]) FROM t',
  "VALUES (noisy '1')",
  'SELECT 1 <~> 1',
  "SELECT a FROM t WHERE b LIKE 'a' ESCAPE nextval('ids')",
  "SELECT * FROM t TABLESAMPLE SYSTEM (nextval('ids'))",
  "SELECT /*+ SET_VAR(sql_mode = '') */ 1",
  'SELECT INTO copy FROM t',
  'SELECT * FROM pragma_optimize',
  'SELECT 1 IN pragma_optimize',
  "SELECT * FROM 'pragma_optimize'",
  'SHOW INDEX FROM t WHERE sleep(9)',
  'SELECT sleep #\n(9)',
  "SELECT @lower(');DROP TABLE t;--')",
  "SELECT $\u00e9$'$\u00e9$; DROP TABLE t; --'",
  "SELECT E'a'\n'\\''; DROP TABLE t; --'",
  'SELECT ran\u212a()',
  'PRAGMA main.user_version(1)',
  'SELECT * FROM t PIVOT (sum(a) FOR b IN (1))',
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

test.each([
  'INSERT INTO t (a, b) VALUES (1, DEFAULT) ON CONFLICT (a) DO UPDATE SET b = excluded.b WHERE t.a > 1 RETURNING *',
  'INSERT IGNORE INTO `t` (a) VALUES (1) ON DUPLICATE KEY UPDATE a = VALUES(a)',
  'UPDATE t SET a = u.a, (b, c) = (1, 2) FROM u WHERE t.id = u.id',
  'DELETE FROM t USING u WHERE t.a = u.a RETURNING t.a',
  'MERGE INTO t USING u ON t.a = u.a WHEN MATCHED THEN UPDATE SET b = u.b WHEN NOT MATCHED THEN INSERT (a) VALUES (u.a)',
])('writes: %s', async (sql) => {
  expect(await allows({ sql: 'write' }, sql)).toBe(true);
});

test.each([
  "CREATE TABLE IF NOT EXISTS t (id serial PRIMARY KEY, a text NOT NULL DEFAULT 'x' CHECK (a <> ''), b int REFERENCES u (id) ON DELETE CASCADE, c int GENERATED ALWAYS AS IDENTITY, UNIQUE (a, b), CONSTRAINT f FOREIGN KEY (b) REFERENCES u (id))",
  'CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, a TEXT COLLATE NOCASE) STRICT',
  "CREATE TABLE `t` (id INT UNSIGNED AUTO_INCREMENT COMMENT 'x', e ENUM('a','b'), at TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, KEY k (id)) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COMMENT='x'",
  'CREATE UNIQUE INDEX CONCURRENTLY i ON t USING gin (lower(a)) WHERE a > 1',
  'ALTER TABLE t ADD COLUMN a int, DROP COLUMN b, ALTER COLUMN c SET NOT NULL, ALTER COLUMN d TYPE text USING d::text',
  'DROP TABLE IF EXISTS t, u CASCADE',
])('changes the schema: %s', async (sql) => {
  expect(await allows({ sql: 'schema' }, sql)).toBe(true);
});

test.each([
  'DROP ROLE admin',
  "SELECT 1 INTO OUTFILE '/tmp/a'",
  "CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 1'",
])('is allowed as no kind: %s', async (sql) => {
  expect(await allows({ sql: ['read', 'write', 'schema'] }, sql)).toBe(false);
});

test.each([
  ['SELECT 1', 'allow'],
  ['BEGIN; UPDATE t SET a = 1 WHERE b = 2; COMMIT', 'ask'],
  ["SELECT similarity(a, 'b') FROM t", 'ask'],
  ['BEGIN; DROP TABLE t; COMMIT', 'deny'],
  ['SELECT * FROM users end; DROP TABLE users', 'deny'],
  ['DROP TABLE t ??', 'deny'],
])('the example config gives %j the verdict %s', async (sql, action) => {
  const { rules } = parse(readFileSync('examples/configs/sql.config.json', 'utf8'));
  const tool = { server: 'db', name: 'execute_sql', inputSchema: {} };
  const verdict = await evaluate(Policy.from(rules, undefined, '/'), { tool, arguments: { sql } }, []);
  expect(verdict.action).toBe(action);
});

test('a query that breaks the parser leaves those around it unharmed', async () => {
  const deep = `select 1 from t where a=1${' or a=1'.repeat(3000)}`;
  const verdicts = await Promise.all(
    ['SELECT 1', deep, 'SELECT 2'].map((sql) => allows({ sql: 'read' }, sql)),
  );
  expect(verdicts).toEqual([true, false, true]);
  expect(await allows({ sql: 'read' }, 'SELECT 3')).toBe(true);
});

test('SQL past a limit cannot be judged, and a long list below them can', async () => {
  const list = (length) => `SELECT a FROM t WHERE a IN (${Array(length).fill(1)})`;
  expect(await allows({ sql: 'read' }, list(9000))).toBe(true);
  const many = Array.from({ length: 5000 }, (_, index) => `PRAGMA table_info(t${index})`);
  for (const sql of [list(11_000), `SELECT '${'a'.repeat(300_000)}'`, many]) {
    expect(await allows({ sql: 'read' }, sql)).toBe(false);
    expect(await denies({ sql: 'schema' }, sql)).toBe(true);
  }
});
