import type { Scanner } from './scanner.js';
import type { Redirect } from './syntax.js';

const DELIMITER = /(['"])\w[\w.-]*\1|\\?\w[\w.-]*/y;

/** A here-document whose body starts after the next line break. */
export interface HereDocument {
  redirect: Redirect;
  delimiter: string;
  stripsTabs: boolean;
  expands: boolean;
}

export function readDelimiter(scanner: Scanner, stripsTabs: boolean): HereDocument {
  const written = scanner.take(DELIMITER);
  if (!written || !scanner.sees(/[ \t\n;&|>)]/y))
    scanner.refuse("a here-document's delimiter that is no plain word");
  const delimiter = written.replace(/['"\\]/g, '');
  return { redirect: { kind: 'text', target: [] }, delimiter, stripsTabs, expands: delimiter === written };
}

export function readBody(scanner: Scanner, { delimiter, stripsTabs }: HereDocument, nested: boolean): string {
  let body = '';
  while (!scanner.done) {
    if (stripsTabs) scanner.take(/\t*/y);
    const line = scanner.take(/[^\n]*/y) ?? '';
    if (!scanner.done) scanner.at++;
    if (line === delimiter) return body;
    // Inside `$(`, bash also ends the body at a line such as `EOF)`.
    if (nested && line.startsWith(delimiter))
      scanner.refuse("a line that starts like its here-document's end");
    body += `${line}\n`;
  }
  return scanner.refuse('a here-document with no end');
}

const OLD_BASH_TOKEN = /\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|`(?:[^`\\]|\\[\s\S])*`|[()'"`]/g;

/**
 * macOS has bash 3.2, which finds the end of `$(` by counting parentheses and quotes, even in a here-document.
 * Where it finds none, it runs nothing.
 */
export function endsElsewhereInOldBash(line: string, from: number, end: number): boolean {
  let depth = 1;
  OLD_BASH_TOKEN.lastIndex = from;
  for (let token = OLD_BASH_TOKEN.exec(line); token; token = OLD_BASH_TOKEN.exec(line)) {
    if (token[0] === '(') depth++;
    else if (token[0] === ')' && --depth === 0) return OLD_BASH_TOKEN.lastIndex !== end;
    else if (/^['"`]$/.test(token[0])) break;
  }
  return false;
}
