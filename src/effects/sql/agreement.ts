import { DIALECTS, type Dialect, splitStatements, type Token } from './tokens.js';

/**
 * Comments that MySQL runs or takes as hints, comments that PostgreSQL nests, its names spelled in escapes,
 * and ends of a line or of the text that only some servers honour.
 */
const UNREAD = /\/\*(?:M?!|\+|(?:(?!\*\/)[\s\S])*?\/\*)|U&"|\r(?!\n)|\0/i;
/** With none of these, a statement can neither call nor change anything. */
const ACTS = /\(|:=|\b(?:into|insert|update|delete|replace|merge|for|lock)\b/i;
/** PostgreSQL also calls functions for a cast, an operator, and `x.name` where `x` is a function in FROM. */
const ACTS_IN_POSTGRESQL = /^(?:['$].*|[^\w#,\]\x80-\uffff]:?|from|join|using|user|\w+_user|current_\w+)$/is;

const isName = (token?: Token): token is Token => token?.kind === 'word' || token?.kind === 'name';

/** PostgreSQL joins strings that follow each other, and the first one's `E` then holds for all. */
const continuesEscapes = ({ text }: Token, index: number, all: Token[]) =>
  text.startsWith("'") && /^e'/i.test(all[index - 1]?.text ?? '');

/** Whether the server is sure to reject the statement. PostgreSQL has no use for a backtick. */
function isBroken(statement: Token[]): boolean {
  const [first] = statement;
  if (first?.kind !== 'word' && first?.text !== '(') return true;
  return statement.some(({ kind, text }) => kind === 'unfinished' || text === '`');
}

/** The groups of tokens by which the server could act on the statement. */
function actingGroups(statement: Token[], dialect: Dialect): Token[][] {
  const mayRun = !isBroken(statement);
  const groups: Token[][] = [];
  // The words of another server's `name` or [name] cannot be a clause in this one.
  let inName = false;
  statement.forEach((token, index) => {
    const { kind, text } = token;
    if (kind !== 'word' && kind !== 'number') inName = text === '`' || text === '[';
    if (mayRun && /^.?pragma_/i.test(text)) groups.push([token]);
    if (inName || kind === 'name' || kind === 'unfinished') return;
    const acts = kind !== 'string' && ACTS.test(text);
    if (!acts && !(mayRun && dialect === 'postgresql' && ACTS_IN_POSTGRESQL.test(text))) return;
    // A name next to a bracket, a dot or a string says what is called.
    const neighbours = [statement[index - 1], text === '.' ? statement[index + 1] : undefined].filter(isName);
    groups.push(mayRun && kind !== 'word' ? [token, ...neighbours] : [token]);
  });
  return groups;
}

/** Whether a server could act on tokens that no dialect among those `parsed` has in the same place. */
export function mayHideCode(sql: string, tokens: Record<Dialect, Token[]>, parsed: Dialect[]): boolean {
  if (UNREAD.test(sql) || tokens.postgresql.some(continuesEscapes)) return true;
  const seen = parsed.map((dialect) => new Map(tokens[dialect].map(({ start }, place) => [start, place])));
  const end = sql.trimEnd().length - 1;
  return DIALECTS.some((dialect) => {
    const separators = tokens[dialect].filter(({ text, start }) => text === ';' && start < end);
    if (!separators.every(({ start }) => seen.every((places) => places.has(start)))) return true;
    if (parsed.includes(dialect)) return false;
    return !splitStatements(tokens[dialect])
      .flatMap((statement) => actingGroups(statement, dialect))
      .every((group) =>
        seen.some((places) => areAdjacent(group.map(({ start }) => places.get(start) ?? NaN))),
      );
  });
}

function areAdjacent(places: number[]): boolean {
  return Math.max(...places) - Math.min(...places) === places.length - 1;
}
