import { namesIn } from '../tables.js';

const BACKSLASH_AS_SLASH = /\\(?=[\w.*])/g;
const BRACKETS = /\[\[\.\.\.[^\]/]*\]\]|\[\[(?!:)[^\]/]*\]\]|\[[^[\]/]*\]/;
/** An escape, a group of choices, brackets, or a mark that picomatch would read as a regular expression's. */
const SPECIAL = new RegExp(
  [/\\./, /[@+!?*]\((?:[^()]|\([^()]*\))*\)/, /\([^()]*\|[^()]*\)/, BRACKETS, /[()+"|]/]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const escaped = (text: string) => text.replace(/[^\w\s]/g, '\\$&');

function isSetOfCharacters(brackets: string): boolean {
  if (/^\[(?:\.\.\.|\[)/.test(brackets)) return false;
  return [...brackets.slice(1, -1).matchAll(/(.)-(.)/g)].every(([, from = '', to = '']) => from <= to);
}

/** The glob with `(admin)`, `[...slug]` and `c++` standing for folders of those names. */
export function withNamesEscaped(glob: string): string {
  return glob.replace(SPECIAL, (piece) => {
    if (piece.length === 1) return escaped(piece);
    if (!piece.startsWith('[') || piece.startsWith('[:')) return piece;
    return isSetOfCharacters(piece) ? `@(${escaped(piece)}|${piece})` : escaped(piece);
  });
}

export function withForwardSlashes(glob: string): string {
  return glob.replace(BACKSLASH_AS_SLASH, '/');
}

/** Why no path can match the glob, if none can. Paths are matched with `.`, `..` and doubled slashes taken out. */
export function whyMatchesNothing(glob: string): string | undefined {
  const fromFirstWildcard = glob.slice(glob.search(/[*?[{]|$/));
  if (/\/\.{1,2}(?:\/|$)|\/\//.test(fromFirstWildcard)) return 'it has ".", ".." or "//" after a wildcard';
  if (glob.startsWith('*') && glob !== withForwardSlashes(glob)) return 'write "/" between folders, not "\\"';
  if (/^[a-z][\w+.-]+:\/\//i.test(glob) && !/^file:/i.test(glob))
    return 'it is a URL; use "host" or "matches"';
  if (/^~[^\\/]/.test(glob)) return 'only "~/" stands for a home folder';
  if (/^(?:\$\w|%\w+%)/.test(glob)) return `write a variable as \${NAME}`;
  return glob === glob.trim() ? undefined : 'it starts or ends with a space';
}

/** Text that every match has in the last of its names that the glob speaks of. It may be empty. */
export function clueOf(glob: string): string {
  const spoken = withForwardSlashes(glob)
    .normalize()
    .replace(/(?:\/\*{0,2})+$/, '');
  const last = `/${spoken
    .replace(/[{[(].*[}\])]/s, '*')
    .split('/')
    .at(-1)}`;
  const runs = last
    .split(/[*?\\{}[\]()!@+|]/)
    .filter((run) => run !== '/' && !/^\/(?:~|\.{1,2})$/.test(spoken === last.slice(1) ? run : ''));
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest), '');
}

/** Text in lower case that every match of a simple glob has. It is empty for any other glob. */
export function requiredTextOf(glob: string): string {
  const runs =
    /^\*\*\/[\w.*?~/-]{1,200}$/.test(glob) && !glob.includes('***') ? glob.toLowerCase().split(/[*?/]/) : [];
  return runs.reduce((longest, run) => (run.length > Math.max(longest.length, 2) ? run : longest), '');
}

/** Globs for these names, in any folder. */
export const anywhere = (names: string) => namesIn(names).map((name) => `**/${name}`);
