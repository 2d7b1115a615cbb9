import { init, parse } from '@guanmingchiu/sqlparser-ts';
import { asList, asObject, asString, isObject, type JsonObject } from '../../json/values.js';
import type { SqlKind } from '../rule.js';
import { type Condition, Doubt, remembered } from './condition.js';
import { PURE_FUNCTIONS } from './sql-functions.js';
import { DIALECTS, type Dialect, mayHideCode } from './sql-text.js';

const MAX_SQL_LENGTH = 256 * 1024;

/** What one statement does, under one dialect. */
interface Statement {
  kinds: Set<SqlKind>;
  doubt?: Doubt;
}

const WRITES = /^(?:Insert|Update|Delete|Merge)$/;
/** SQLite's pragmas that only describe the schema, which the parser does not take. */
const DESCRIBING_PRAGMA =
  /^\s*pragma\s+(?:table_x?info|table_list|index_list|index_x?info|foreign_key_list|database_list)\s*(?:\(\s*(?:\w+|'\w+'|"\w+")\s*\)\s*)?;?\s*$/i;

function checkFunction(call: JsonObject, statement: Statement): void {
  const parts = asList(call.name).map((part) => asObject(asObject(part).Identifier));
  const name = parts.map(({ value }) => asString(value)?.toLowerCase()).join('.');
  // A quoted name with capitals is another function than the built-in one.
  const plain = parts.every(({ quote_style }) => !quote_style);
  if (plain && PURE_FUNCTIONS.has(name.replace(/^pg_catalog\./, ''))) return;
  statement.doubt ??= new Doubt(
    `it calls ${name.slice(0, 60)}(), which is not known to be harmless; do without it`,
  );
}

function inspect(node: unknown, statement: Statement): void {
  if (Array.isArray(node)) for (const child of node) inspect(child, statement);
  if (!isObject(node)) return;
  for (const [key, child] of Object.entries(node)) {
    const fields = asObject(child);
    if (WRITES.test(key) || (key === 'locks' && asList(child).length > 0)) statement.kinds.add('write');
    if (key === 'Select' && fields.into) statement.kinds.add('write').add('schema');
    if ((key === 'Function' && fields.name) || (key === 'Table' && fields.args))
      checkFunction(fields, statement);
    if (key === 'PGCustomBinaryOperator' || (key === 'op' && child === 'Assignment')) {
      statement.doubt ??= new Doubt('write it with no assignments or custom operators');
    }
    inspect(child, statement);
  }
}

function classify(node: unknown): Statement {
  const [type, body] = Object.entries(asObject(node))[0] ?? [String(node)];
  // Whether EXPLAIN runs its statement depends on options that differ by server.
  if (type === 'Explain') return classify(asObject(body).statement);
  if (type === 'Truncate') return { kinds: new Set(['write', 'schema']) };
  const statement: Statement = { kinds: new Set() };
  if (/^(?:Create|Alter|Drop|Rename|Comment$)/.test(type) && !/Role|User|Secret/.test(type)) {
    inspect(node, statement);
    statement.kinds.add('schema');
  } else if (type === 'Query' || type === 'ExplainTable' || type.startsWith('Show') || WRITES.test(type)) {
    inspect(node, statement);
    if (statement.kinds.size === 0) statement.kinds.add('read');
  } else statement.doubt = new Doubt('send only queries, data changes or schema changes');
  return statement;
}

function statementsIn(text: string): Statement[] | Doubt {
  if (DESCRIBING_PRAGMA.test(text)) return [{ kinds: new Set(['read']) }];
  const parsed: Dialect[] = [];
  const statements = DIALECTS.flatMap((dialect) => {
    try {
      const reading = parse(text, dialect).map(classify);
      parsed.push(dialect);
      return reading;
    } catch {
      return [];
    }
  });
  if (parsed.length === 0)
    return new Doubt('it does not parse as PostgreSQL, MySQL or SQLite; write it more plainly');
  if (!mayHideCode(text, parsed)) return statements;
  const doubt = new Doubt(
    'servers disagree on where its strings or comments end; write it with no comments or backslashes',
  );
  return [...statements, { kinds: new Set(), doubt }];
}

export async function sql(wanted: SqlKind[]): Promise<Condition<Statement>> {
  await init();
  return {
    split(value, reading) {
      if (typeof value !== 'string') return new Doubt('give it as SQL in a string');
      if (value.length > MAX_SQL_LENGTH) return new Doubt('keep the SQL under 256 KiB');
      return remembered(reading, `sql:${value}`, () => statementsIn(value));
    },
    test({ kinds, doubt }, { certain }) {
      const fits = [...kinds].map((kind) => wanted.includes(kind));
      if (certain) return fits.includes(false) ? false : (doubt ?? true);
      return fits.includes(true) || (doubt ?? false);
    },
  };
}
