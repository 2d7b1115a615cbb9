import { Scanner } from './scanner.js';
import { type Part, type Script, text, UNKNOWN_PART, type Word } from './syntax.js';

/** What reading a word needs from the grammar of commands. */
export interface WordContext {
  scanner: Scanner;
  /** Whether only bash and zsh must agree, and not dash. */
  extended: boolean;
  /** Reads the commands after `$(`, and the closing parenthesis. */
  substitution(): Script;
  /** Reads all of another text as commands. */
  scriptIn(scanner: Scanner): Script;
}

/** A backslash-newline ends a word only before a blank: elsewhere it could join two halves of a token. */
export const WORD_END = /[ \t\n;&|<>)]|\\\n[ \t]|$/y;
const PLAIN = /(?:[\w%+,./:=@^!#~\]-]|[^\0-\x7f\p{Z}\uFEFF])+/uy;
const GLOB = /[*?[]/y;
/** Not `{name}`, which can name a descriptor, nor a range of letters, which can yield a backquote. */
const BRACES = /\{(?:-?\d+\.\.-?\d+|(?:[\w,:@%+=/*?^-]|\.(?!\.))*)\}/y;
const DESCRIPTOR_NAME = /\{\w+\}[ \t]*(?:[\d&]?[<>]|\\\n)/y;
/** Only bash takes `12>` for a descriptor, and only zsh `1&>`. */
const DESCRIPTOR_NUMBER = /\d+(?:[<>]|&>)/y;
/** In some East Asian encodings a backslash is swallowed by the character before it. */
const ESCAPE = /(?<![^\0-\x7f])\\[^\n]|\\\w/uy;
const SINGLE_QUOTED = /'[^']*'/y;
const QUOTED_TEXT = /[^"$`\\]+/y;
const BODY_TEXT = /[^$`\\]+/y;

/** zsh reads a subscript or a modifier after a bare name, and evaluates what is in them. */
const PARAMETER =
  /\$(?:[A-Za-z_]\w*(?!\w)|\d(?!\d)|[@*?$!]|#(?![\w@*?$!#{-]))(?![[({]|:[A-Za-z&]|\\\n|[^\0-\x7f])/y;
const BRACED_NAME = /\$\{[A-Za-z_]\w*\}/y;
const BRACED_OTHER = /\$\{(?:#?(?:\w+|[@*?#])|\w+(?::?[-+]|##?|%%?)[\w./*:-]*)\}/y;
/** With no names in it: arithmetic evaluates the text of a variable, and any command in that. */
const ARITHMETIC = /\$\(\([\d \t+*/%-]+\)\)/y;
const OPENS_SUBSTITUTION = /\$\((?!\(|\\\n)/y;
/** dash has no such quoting, but with no `\'` in it the word ends in the same place. */
const ANSI_QUOTED = /\$'(?:[^'\\]|\\[^'c\n])*'/y;
const LONE_DOLLAR = /\$(?=[ \t\n]|$)/y;
const LONE_DOLLAR_IN_QUOTES = /\$(?=[ \t\n"|)/.,;:%\]<>&]|\\[^\n]|$)/y;
/** Shells agree on where backquotes end only if nothing in them quotes. */
const BACKQUOTED = /`[^`\\'"$#<()\n]*`/y;

function readExpansion(context: WordContext, quoted: boolean): Part {
  const { scanner } = context;
  const inner = scanner.take(BACKQUOTED)?.slice(1, -1);
  if (inner !== undefined)
    return { kind: 'output', script: context.scriptIn(new Scanner(inner, scanner.read)), quoted };
  if (scanner.take(OPENS_SUBSTITUTION)) return { kind: 'output', script: context.substitution(), quoted };
  const name = scanner.take(PARAMETER)?.slice(1) ?? scanner.take(BRACED_NAME)?.slice(2, -1);
  if (name) return { kind: 'variable', name, quoted };
  const braced = scanner.take(BRACED_OTHER);
  if (braced)
    return { kind: 'unknown', quoted: quoted && !braced.includes('@'), name: /\w+/.exec(braced)?.[0] };
  if (scanner.take(ARITHMETIC)) return { kind: 'unknown', quoted: true };
  const ansi = quoted ? undefined : scanner.take(ANSI_QUOTED)?.slice(2, -1);
  if (ansi !== undefined) {
    const likely = ansi.replaceAll('\\n', '\n').replaceAll('\\t', '\t');
    return { kind: 'unknown', quoted: true, likely: likely.includes('\\') ? undefined : likely };
  }
  return text(scanner.take(quoted ? LONE_DOLLAR_IN_QUOTES : LONE_DOLLAR) ?? scanner.refuse());
}

/** Reads up to the closing double quote, or to the end of a here-document's body. */
export function readQuoted(context: WordContext, until: '"' | ''): Word {
  const { scanner } = context;
  const parts = [text('')];
  while (scanner.next !== until) {
    if (scanner.done) scanner.refuse('an unclosed quote');
    const plain = scanner.take(until ? QUOTED_TEXT : BODY_TEXT);
    if (plain) parts.push(text(plain));
    else if (scanner.next !== '\\') parts.push(readExpansion(context, true));
    else if (!(until && scanner.take(/(?<![^\0-\x7f])\\\n/y))) {
      const pair = scanner.take(ESCAPE) ?? scanner.refuse();
      parts.push(text(`$\`\\${until}`.includes(pair.charAt(1)) ? pair.slice(1) : pair));
    }
  }
  scanner.at += until.length;
  return parts;
}

function readParts(context: WordContext): Part[] {
  const { scanner } = context;
  const plain = scanner.take(PLAIN);
  // bash expands a tilde after "=" or ":", and dash does not.
  if (plain) return [/[=:]~/.test(plain) && !plain.startsWith('-') ? UNKNOWN_PART : text(plain)];
  switch (scanner.next) {
    case "'":
      return [text((scanner.take(SINGLE_QUOTED) ?? scanner.refuse('an unclosed quote')).slice(1, -1))];
    case '"':
      scanner.take(/"/y);
      return readQuoted(context, '"');
    case '\\':
      return [text((scanner.take(ESCAPE) ?? scanner.refuse('a backslash that splits a word')).slice(1))];
    case '$':
    case '`':
      return [readExpansion(context, false)];
    case '{': {
      const braces = scanner.take(BRACES) ?? scanner.refuse();
      return [/[,*?]|\.\./.test(braces) ? { kind: 'pattern', text: braces } : text(braces)];
    }
    default:
      return [{ kind: 'pattern', text: scanner.take(GLOB) ?? scanner.refuse() }];
  }
}

function readStart(context: WordContext): Part[] {
  const { scanner } = context;
  if (scanner.sees(DESCRIPTOR_NAME) || scanner.sees(DESCRIPTOR_NUMBER)) scanner.refuse();
  if (scanner.take(/~(?=[/ \t\n;&|)]|$)/y)) return [{ kind: 'home' }];
  if (scanner.take(/\[(?=[ \t]|$)/y)) return [text('[')];
  // Another user's home, or in zsh the path of a program. zsh finds these after empty quotes too.
  return scanner.sees(/(?:''|"")*(?:~|=+[^= \t\n;&|)])/y) ? [UNKNOWN_PART] : [];
}

export function readWord(context: WordContext): Word {
  const { scanner } = context;
  if (context.extended && scanner.take(/(?<=[ \t])[<>]\((?!\(|\\\n)/y)) {
    const script = context.substitution();
    return scanner.sees(WORD_END) ? [{ kind: 'pipe', script }] : scanner.refuse();
  }
  if (scanner.sees(WORD_END) || scanner.next === '#') scanner.refuse();
  return readValue(context);
}

/** What follows `name=`, which may be nothing. */
export function readValue(context: WordContext): Word {
  const { scanner } = context;
  const word = readStart(context);
  while (!scanner.sees(WORD_END)) for (const part of readParts(context)) word.push(part);
  return scanner.sees(/[<>]\(/y) ? scanner.refuse() : word;
}
