import { mayHideCode } from './agreement.js';
import { classify, type Statement } from './classify.js';
import { DESCRIBING_PRAGMAS } from './functions.js';
import { type Parsed, parseAll } from './parser.js';
import { DIALECTS, type Dialect, plainText, splitStatements, type Token, tokensOf } from './tokens.js';

const MAX_LENGTH = 256 * 1024;
const MAX_TOKENS = 20_000;
/** In the points of a call's budget. A failed parser costs a new thread, and up to its time limit. */
const COST = { query: 2000, statement: 60, token: 30, characters: 4, failure: 400_000 };

/** The parser can stop early with no error. It has read a text to the end only if it returns this too. */
const SENTINEL = ' ; COMMIT';
/** The parser does not take a pragma whose argument is a name. */
const PRAGMA = /^pragma\s+(?:(?:\w+|"\w+")\.)?(\w+)(?:\s*\(\s*(?:\w+|'\w+'|"\w+")\s*\))?\s*;?$/i;
/** What starts a call or an assignment, in a statement's plain text. */
const ACTIONS = /\(|:=/g;

const unread = (doubt: string): Statement => ({ kinds: new Set(), doubt });
const countActions = (text: string) => text.match(ACTIONS)?.length ?? 0;

function statementOf(text: string, parsed: Parsed): Statement | undefined {
  const trees: unknown[] = JSON.parse(parsed.trees);
  if (trees.length !== 2) return undefined;
  const statement = classify(trees[0]);
  // In places, as after SHOW, the parser skips what it does not expect.
  if (countActions(parsed.printed) < countActions(text))
    statement.doubt ??= 'a part of it is not understood; write it more plainly';
  // MariaDB's way to advance a sequence.
  if (/\bnext value for\b/i.test(text)) statement.doubt ??= 'it advances a sequence';
  return statement;
}

/** Whatever follows, a statement that starts so is meant to change the schema. */
const changesSchema = (text: string) => /^(?:create|alter|drop|truncate) (?!role|user)/i.test(text);

async function judgeTokens(
  sql: string,
  tokens: Record<Dialect, Token[]>,
  spend: (points: number) => void,
): Promise<Statement[]> {
  const sources = DIALECTS.flatMap((dialect) =>
    splitStatements(tokens[dialect]).map((statement) => ({ dialect, text: plainText(statement) + SENTINEL })),
  );
  spend(sources.length * COST.statement);
  const results = await parseAll(sources);
  if (!results) {
    spend(COST.failure);
    return [unread('it is too deeply nested to read; write it with shorter chains of operators')];
  }
  // The dialects mostly agree, and one walk then serves them all.
  const known = new Map<string, Statement | undefined>();
  const readings = sources.map(({ dialect, text }, index) => {
    const parsed = results[index];
    if (!parsed) return { dialect, text };
    const key = `${text}\n${parsed.trees}`;
    if (!known.has(key)) known.set(key, statementOf(text, parsed));
    return { dialect, text, statement: known.get(key) };
  });
  const whole = DIALECTS.filter((name) =>
    readings.every(({ dialect, statement }) => statement || dialect !== name),
  );
  const statements = new Set(readings.flatMap(({ statement }) => statement ?? []));
  if (whole.length === 0)
    statements.add({
      kinds: new Set(readings.some(({ text }) => changesSchema(text)) ? ['schema'] : []),
      doubt: 'it does not parse as PostgreSQL, MySQL or SQLite; write it more plainly',
    });
  else if (mayHideCode(sql, tokens, whole))
    statements.add(
      unread(
        'servers disagree on where its strings or comments end; write it with no comments or backslashes',
      ),
    );
  return [...statements];
}

/** What the statements of a text do, in the readings of PostgreSQL, MySQL and SQLite. `spend` is told the cost. */
export async function readSql(sql: string, spend: (points: number) => void): Promise<Statement[]> {
  if (sql.length > MAX_LENGTH) return [unread('keep the SQL under 256 KiB')];
  spend(COST.query + sql.length / COST.characters);
  if (DESCRIBING_PRAGMAS.has(PRAGMA.exec(sql.trim())?.[1]?.toLowerCase() ?? ''))
    return [{ kinds: new Set(['read']) }];
  const tokens: Record<Dialect, Token[]> = { postgresql: [], mysql: [], sqlite: [] };
  let most = 0;
  for (const dialect of DIALECTS) {
    const found = tokensOf(sql, dialect, MAX_TOKENS);
    const count = found?.length ?? MAX_TOKENS;
    spend(Math.max(0, count - most) * COST.token);
    if (!found) return [unread('keep the SQL under 20,000 words, values and signs')];
    most = Math.max(most, count);
    tokens[dialect] = found;
  }
  return judgeTokens(sql, tokens, spend);
}
