export const DIALECTS = ['postgresql', 'mysql', 'sqlite'] as const;
export type Dialect = (typeof DIALECTS)[number];

export interface Token {
  kind: 'string' | 'name' | 'word' | 'number' | 'symbol' | 'unfinished';
  text: string;
  start: number;
}

const LETTER = 'A-Za-z_\\x80-\\uffff';
const BLOCK_COMMENT = /\/\*[\s\S]*?\*\//;
const LINE_COMMENT = /--[^\n]*/;
const NUMBER = /\d+(?:\.\d*)?(?:[eE][+-]?\d+)?/;
const WORD = new RegExp(`[$${LETTER}][$\\d${LETTER}]*`);
const DOLLAR_TAG = `\\$(?:[${LETTER}][\\d${LETTER}]*)?\\$`;
/** The look-ahead keeps a doubled quote from passing for the end of an unfinished text. */
const quoted = (quote: string) => `${quote}[^${quote}]*(?:${quote}${quote}[^${quote}]*)*${quote}(?!${quote})`;
const escaped = (quote: string) =>
  `${quote}[^${quote}\\\\]*(?:(?:\\\\[^]|${quote}${quote})[^${quote}\\\\]*)*${quote}(?!${quote})`;
/** SQLite's `$name(…)` is one variable, whatever quotes are in its brackets. */
const VARIABLE = `[$@:#](?:[$\\d${LETTER}]|::)+`;

type Patterns = Record<'comment' | 'string' | 'name' | 'unfinished' | 'word', (string | RegExp)[]>;

function lexer({ comment, string, name, unfinished, word }: Patterns): RegExp {
  const groups = {
    gap: [/[ \t\r\n\f]+/, BLOCK_COMMENT, ...comment],
    string,
    name,
    unfinished: [/(?:['"]|\/\*)[\s\S]*/, ...unfinished],
    word,
    number: [NUMBER],
    symbol: [/::|:=|[\s\S]/],
  };
  const sourceOf = (pattern: string | RegExp) => (typeof pattern === 'string' ? pattern : pattern.source);
  const choices = Object.entries(groups).map(([kind, all]) => `(?<${kind}>${all.map(sourceOf).join('|')})`);
  return new RegExp(choices.join('|'), 'g');
}

/** How each server, with its default settings, cuts a text. */
const LEXERS: Record<Dialect, RegExp> = {
  postgresql: lexer({
    comment: [LINE_COMMENT],
    string: [`[eE]${escaped("'")}`, quoted("'"), `(?<tag>${DOLLAR_TAG})[^]*?\\k<tag>`],
    name: [quoted('"')],
    unfinished: [`(?:[eE]'|${DOLLAR_TAG})[^]*`],
    word: [/\$\d*/, WORD],
  }),
  mysql: lexer({
    comment: ['(?:#|--(?![!-~\\x80-\\uffff]))[^\\n]*'],
    string: [escaped("'")],
    name: [escaped('"'), quoted('`')],
    unfinished: ['`[^]*'],
    word: [WORD],
  }),
  sqlite: lexer({
    comment: [LINE_COMMENT],
    string: [quoted("'")],
    name: [quoted('"'), quoted('`'), /\[[^\]]*\]/],
    unfinished: ['[`[][^]*'],
    word: [`${VARIABLE}(?:\\([^ \\t-\\r)]*\\)?)?`, WORD],
  }),
};

const KINDS = ['word', 'symbol', 'number', 'string', 'name', 'unfinished'] as const;

/** The tokens that a server finds in the text, or `undefined` if there are more than `limit`. */
export function tokensOf(sql: string, dialect: Dialect, limit: number): Token[] | undefined {
  const tokens: Token[] = [];
  let gaps = 0;
  for (const { 0: text, index: start, groups } of sql.matchAll(LEXERS[dialect])) {
    const kind = KINDS.find((name) => groups?.[name]);
    if (kind) tokens.push({ kind, text, start });
    if (tokens.length > limit || (!kind && ++gaps > 2 * limit)) return undefined;
  }
  return tokens;
}

/** The runs of tokens between semicolons. */
export function splitStatements(tokens: Token[]): Token[][] {
  const statements: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === ';') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.filter((statement) => statement.length > 0);
}

/** What `plainText` writes for a string that follows `AS` or a prefix such as `E`, and for any other. */
export const MARKED_STRING = 'm';
export const SOME_STRING = 's';

function plainToken({ kind, text }: Token, before: string): string {
  // SQLite takes a string for a table's name, and these tables run a pragma.
  if (/^'pragma_\w+'$/i.test(text)) return text;
  if (kind === 'string')
    return `'${/^(?:as ?|[benx]|_utf8\w*)$/i.test(before) ? MARKED_STRING : SOME_STRING}'`;
  if (kind === 'name') return text.charAt(0) + text.slice(1, -1).replace(/\W/g, 'é') + text.slice(-1);
  // No statement parses with a bracket left open.
  if (kind === 'unfinished') return '(';
  // To servers, every character beyond ASCII is a letter. The parser takes some for spaces, or for ASCII letters.
  return kind === 'word' ? text.replace(/[^\w$@:#]/g, 'é') : text;
}

/**
 * A statement on one line, with no comments and nothing odd between its quotes,
 * so that the parser's own idea of where those end plays no part.
 */
export function plainText(statement: Token[]): string {
  return statement
    .map((token, index) => {
      const { text = '', start = token.start } = statement[index - 1] ?? {};
      // The parser would take `>=-` for one operator.
      const isSign = /^[<>=*/%|][+-]$/.test(text + token.text) && statement[index + 1]?.text !== '>';
      const gap = isSign || start + text.length < token.start ? ' ' : '';
      return gap + plainToken(token, text + gap);
    })
    .join('');
}
