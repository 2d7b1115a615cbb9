import { tailLength } from '../../../base/text/secrets/tail.js';

// The shell's own parser stops at what it cannot judge. This splits any line, so that all its programs can be recorded.

export interface Token {
  kind: 'word' | 'redirect' | 'joint' | 'blank' | 'comment' | 'document';
  text: string;
  /** The lines that a word or a here-document runs for their output. */
  runs: string[];
  /** For a here-document: the redirection that opened it. */
  opener?: Token;
}

const SIMPLE = [
  ['blank', /(?:[ \t\r]|\\\n)+/y],
  ['comment', /#.*/y],
  ['redirect', /\d?(?:<<<|<<-?|>>|>\||<>|[<>]&[\d-]?|[<>](?!\())|&>>?/y],
  ['joint', /&&|\|[|&]?|[<>]?\(|[;&)\n]/y],
] as const;
const INERT = /\\[\s\S]?|\$'(?:[^'\\]|\\[\s\S])*'?|'[^']*'?/y;
const ESCAPED = /\\[\s\S]?/y;

function read(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

export const unquoted = (word: string) =>
  word.replace(/'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\(['" ])/g, (_, single, double, escaped) =>
    double === undefined ? (single ?? escaped) : double.replace(/\\(["\\$`])/g, '$1'),
  );

class Splitter {
  #at = 0;

  constructor(
    private readonly line: string,
    /** PowerShell escapes with a backtick, where other shells run a line. */
    private readonly isPowerShell: boolean,
  ) {}

  /** Up to the end, or when `nested` to the parenthesis that closes a substitution. */
  tokens(nested = false): Token[] {
    const tokens: Token[] = [];
    const awaited: [opener: Token, delimiter: string][] = [];
    let opener: Token | undefined;
    for (let depth = 0; this.#at < this.line.length; ) {
      if (nested && depth === 0 && this.line[this.#at] === ')') break;
      const token = this.#token();
      const { kind, text } = token;
      tokens.push(token);
      if (kind === 'joint') depth += Number(text.endsWith('(')) - Number(text === ')');
      if (opener && kind === 'word') awaited.push([opener, text]);
      if (kind !== 'blank') opener = kind === 'redirect' && /^\d?<<-?$/.test(text) ? token : undefined;
      if (text === '\n')
        for (const document of awaited.splice(0)) tokens.push(...this.#document(...document));
    }
    return tokens;
  }

  #token(): Token {
    const from = this.#at;
    for (const [kind, pattern] of SIMPLE) {
      const text = read(pattern, this.line, from);
      this.#at += text.length;
      if (text) return { kind, text, runs: [] };
    }
    const runs: string[] = [];
    for (let isQuoted = false; this.#at < this.line.length; ) {
      const next = this.line.charAt(this.#at);
      if (!isQuoted && /[ \t\r\n;&|<>()]/.test(next)) break;
      if (next === '"') isQuoted = !isQuoted;
      this.#step(isQuoted ? ESCAPED : INERT, runs);
    }
    // `KEY=a&X1y` was meant as one word, whatever a shell makes of it.
    if (/^[\w.-]+=[^'"]*$/.test(this.line.slice(from, this.#at)) && /[;&|]/.test(this.line.charAt(this.#at)))
      this.#at += tailLength(this.line.slice(this.#at, this.#at + 200), {
        reading: 'line',
        quote: '',
        isWhole: false,
      });
    return { kind: 'word', text: this.line.slice(from, this.#at), runs };
  }

  /** Passes a substitution, what `inert` matches, or one character. */
  #step(inert: RegExp, runs: string[]): void {
    const { line } = this;
    const from = this.#at;
    if (line.startsWith('$(', from)) {
      this.#at += 2;
      this.tokens(true);
      runs.push(line.slice(from + 2, this.#at++));
    } else if (this.isPowerShell && /[`\\]/.test(line.charAt(from))) this.#at += line[from] === '`' ? 2 : 1;
    else {
      const backquoted = read(/`[^`]*`/y, line, from);
      if (backquoted) runs.push(backquoted.slice(1, -1));
      this.#at += (backquoted || read(inert, line, from)).length || 1;
    }
  }

  /** A here-document's body, and the line that ends it. */
  #document(opener: Token, written: string): Token[] {
    const delimiter = written.replace(/['"\\]/g, '');
    const from = this.#at;
    let end = '';
    while (!end && this.#at < this.line.length) {
      const line = read(/[^\n]*\n?/y, this.line, this.#at);
      this.#at += line.length;
      if (line.replace(opener.text.endsWith('-') ? /^\t+|\r?\n/g : /\r?\n/, '') === delimiter) end = line;
    }
    const text = this.line.slice(from, this.#at - end.length);
    const runs: string[] = [];
    const body = new Splitter(delimiter === written ? text : '', false);
    while (body.#at < body.line.length) body.#step(ESCAPED, runs);
    return [
      { kind: 'document', text, runs, opener },
      { kind: 'blank', text: end, runs: [] },
    ];
  }
}

export const tokensOf = (line: string, isPowerShell: boolean) => new Splitter(line, isPowerShell).tokens();
