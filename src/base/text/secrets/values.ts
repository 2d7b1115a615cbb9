import { type Reading, tailLength } from './tail.js';

/** From the first character of a secret to just past its last. */
export type Span = [start: number, end: number];

/** No password is longer, and a bound keeps the cost of a text linear. */
const MAX_VALUE_LENGTH = 4096;
const QUOTES = `"'`;
/** A value that says where the secret is kept, or stands in for one. */
const REFERENCE = /^(?:\$[A-Z_][A-Z\d_]*$|\$env:|\$[a-z_]+$|\$\d?$|%\w+%$|\{\{|\{[\w.]+\}?$|\*+$|\[masked)/;
const BARE = /(?:[^\s"'`;&|<>\\$]|\$(?![({])|\\[^\snrt"'\\])+/y;

/** A text, and which of its characters a shell would take as quoted. */
export class Source {
  #quotes?: Uint8Array;

  constructor(
    readonly text: string,
    readonly reading: Reading = 'line',
  ) {}

  /** The quote that is open before this character, or 0. */
  quoteAt(index: number): number {
    this.#quotes ??= openQuotes(this.text);
    return this.#quotes[index] ?? 0;
  }

  /** What a sticky pattern matches at this place. */
  read(pattern: RegExp, index: number): string | undefined {
    pattern.lastIndex = 0;
    return pattern.exec(this.text.slice(index, index + MAX_VALUE_LENGTH))?.[0];
  }

  before(index: number, length: number): string {
    return this.text.slice(Math.max(0, index - length), index);
  }
}

function openQuotes(text: string): Uint8Array {
  const quotes = new Uint8Array(text.length);
  let open = '';
  let escaped = false;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (open) quotes[index] = open.charCodeAt(0);
    if (escaped) escaped = false;
    else if (character === '\\' && open !== "'") escaped = true;
    else if (character === open) open = '';
    else if (!open && QUOTES.includes(character)) open = character;
  }
  return quotes;
}

/**
 * How much of a value a mask may cover without hiding a command from whoever reads the rest. One enclosed word may hold
 * the operators that generated passwords have; several words may be a command line, and are covered only up to one.
 */
export function coverable(value: string, enclosed: boolean): number {
  const stop = value.search(enclosed && !/\s/.test(value) ? /`|\$[({]/ : /[;&|<>`\n]|\$[({]/);
  const covered = stop < 0 ? value : value.slice(0, stop);
  return REFERENCE.test(covered) ? 0 : covered.length;
}

/** A quoted assignment that is only printed, or handed on as a variable. */
const HANDED_ON =
  /(?:\b(?:echo|printf|export)(?: -[ne])?| -e| --(?:env|build-arg|from-literal))[ =]["'][\w.-]+=$/;
const VARIABLE = /(?:^|[\s"'])[A-Z][A-Z\d_]*=$/;

/** The span of a value, and of what follows an operator in it, as far as that is no command. */
function withTail(source: Source, start: number, value: string, enclosed: boolean): Span {
  const covered = coverable(value, enclosed);
  const end = start + (covered || (/^[^;&|<>`]*/.exec(value)?.[0].length ?? 0));
  if (!/[;&|<>`$"']/.test(source.text.charAt(end))) return [start, start + covered];
  const lead = source.before(start, 100);
  const reading = HANDED_ON.test(lead) ? 'data' : source.reading;
  const open = source.quoteAt(start);
  const tail = tailLength(source.text.slice(end, end + MAX_VALUE_LENGTH), {
    reading,
    quote: open ? String.fromCharCode(open) : '',
    isWhole: reading === 'data' && VARIABLE.test(lead.replace(/["']$/, '')),
  });
  // `$a&X1y` starts as a reference would.
  const isWord = covered > 0 || !/\s|\$[({]/.test(source.text.slice(start, end));
  return [start, tail > 0 && isWord ? end + tail : start + covered];
}

function quotedValue(source: Source, start: number, opening: string): Span {
  const quote = opening.slice(-1);
  const escapes = opening.length - 1;
  // JSON within JSON closes with as many backslashes as it opened with.
  const body = escapes ? /(?:[^\\\n]|\\(?!\\{0,7}["']))*/y : QUOTED_BODY[quote === '"' ? 'double' : 'single'];
  const value = source.read(body, start) ?? '';
  // In `grep "password=" file` the quote ends a string, and what follows is no value.
  const opens = escapes > 0 || source.quoteAt(start - 1) !== quote.charCodeAt(0);
  if (!opens && /^[\s,:)\]}]/.test(value)) return [start, start];
  const outer = source.quoteAt(start - 1);
  const enclosed = opens && !(outer && value.includes(String.fromCharCode(outer)));
  const [, end] = withTail(source, start, value, enclosed);
  return [start, Math.min(end, start + value.length)];
}

const QUOTED_BODY = { double: /(?:[^"\\\n]|\\.)*/y, single: /(?:[^'\n]|''(?=\w))*/y };

/** Leaves out the brackets that close what the value stands in. */
function withoutClosers(value: string): string {
  if (/[([{]/.test(value)) return value;
  let end = value.length;
  while (end > 0 && ')]},'.includes(value.charAt(end - 1))) end--;
  return /[)\]}]/.test(value.slice(end)) ? value.slice(0, end) : value;
}

export function openingQuote(source: Source, index: number): string | undefined {
  return source.read(/(?:[bru$@]|""(?=")|''(?='))?\\{0,7}["']/y, index);
}

/** The value that starts here, quoted or bare. It may be empty. */
export function valueAt(source: Source, index: number, bare = BARE): Span {
  const opening = openingQuote(source, index);
  if (opening) return quotedValue(source, index + opening.length, opening.replace(/^[^\\]*(?=.)/, ''));
  const value = withoutClosers(source.read(bare, index) ?? '');
  return withTail(source, index, value, false);
}
