export const DIALECTS = ['postgresql', 'mysql', 'sqlite'] as const;
export type Dialect = (typeof DIALECTS)[number];

const SINGLE = /'[^']*'?/;
const DOUBLE = /"[^"]*"?/;
const BACKTICK = /`[^`]*`?/;
const BLOCK = /\/\*[\s\S]*?(?:\*\/|$)/;
const ESCAPED_SINGLE = /'(?:[^'\\]|\\[\s\S])*'?/;

/** What each server skips over as a string, a quoted name or a comment. */
const NOT_CODE: Record<Dialect, RegExp[]> = {
  postgresql: [
    new RegExp(`(?<![\\w$])[eE]${ESCAPED_SINGLE.source}`),
    SINGLE,
    DOUBLE,
    /(?<![\w$])(\$(?:[A-Za-z_]\w*)?\$)[\s\S]*?(?:\1|$)/,
    /--[^\n]*/,
    BLOCK,
  ],
  mysql: [ESCAPED_SINGLE, /"(?:[^"\\]|\\[\s\S])*"?/, BACKTICK, /(?:#|--(?=[ \t\r\n]|$))[^\n]*/, BLOCK],
  sqlite: [SINGLE, DOUBLE, BACKTICK, /\[[^\]]*\]?/, /--[^\n]*/, BLOCK],
};

/** The text with all but code blanked, at the same positions. */
function codeOf(sql: string, dialect: Dialect): string {
  const skipped = new RegExp(NOT_CODE[dialect].map(({ source }) => source).join('|'), 'g');
  return sql.replace(skipped, (text) => ' '.repeat(text.length));
}

/** Whether a server could find code in what the dialects that `parsed` took for a string or a comment. */
export function mayHideCode(sql: string, parsed: Dialect[]): boolean {
  // Comments that MySQL runs, comments that PostgreSQL nests, and a line end that only some servers honour.
  if (/\/\*M?!|\/\*(?:(?!\*\/)[\s\S])*\/\*|\r(?!\n)|\0/i.test(sql)) return true;
  const judged = parsed.map((dialect) => codeOf(sql, dialect));
  return DIALECTS.some((dialect) =>
    [
      ...codeOf(sql, dialect).matchAll(
        /;(?!\s*$)|\(|:=|\b(?:into|insert|update|delete|replace|merge|for|lock)\b/gi,
      ),
    ].some(({ index, 0: token }) => judged[token === ';' ? 'some' : 'every']((code) => code[index] === ' ')),
  );
}
