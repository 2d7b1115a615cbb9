import { endsElsewhereInOldBash, type HereDocument, readBody, readDelimiter } from './here-documents.js';
import { readQuoted, readValue, readWord, WORD_END, type WordContext } from './posix-words.js';
import { parseWith, Scanner } from './scanner.js';
import {
  type CompoundCommand,
  type Joint,
  type ParsedLine,
  type Redirect,
  type Script,
  type SimpleCommand,
  text,
  type Word,
} from './syntax.js';

const MAX_NESTING = 32;
const MAX_NESTED_HERE_DOCUMENTS = 16;

/** The words that bash, dash or zsh take as syntax where a command starts. */
export const RESERVED =
  'case coproc do done elif else end esac fi for foreach function if in nocorrect repeat select then until while';
const keyword = (words: string) => new RegExp(`(?:${words.replaceAll(' ', '|')})(?=${WORD_END.source})`, 'y');
const ANY_RESERVED = keyword(`${RESERVED} ! \\[\\[`);
const CLOSES_SCRIPT = new RegExp(`${keyword('then elif else fi do done \\}').source}|\\)|$`, 'y');
const [IF, THEN, ELIF, ELSE, FI, WHILE, FOR, IN, DO, DONE, OPEN, CLOSE] = [
  ...['if', 'then', 'elif', 'else', 'fi', 'while until', 'for', 'in', 'do', 'done', '\\{', '\\}'].map(
    keyword,
  ),
] as [RegExp, RegExp, RegExp, RegExp, RegExp, RegExp, RegExp, RegExp, RegExp, RegExp, RegExp, RegExp];

/** A backslash-newline counts as a blank only where it cannot join two halves of a token. */
const BLANKS = /(?:[ \t]+|(?<=^|[ \t\n])\\\n|\\\n(?=[ \t])|(?<=&&|\|)\\\n(?=\w))+/y;
const ENDS_COMMAND = /[\n;|)#]|&(?!>)|$/y;
/** Not `<1-5>` or `>!`, which are a pattern and an operator in zsh. */
const REDIRECT = /\d?(?:<<-|<<(?!<)|>>|>\||[<>]&|<>|>|<(?!<|\d*-\d*>))(?![(!])/y;
const EXTENDED_REDIRECT = /(?:<<<|&>>?)(?![(!])/y;
/** A keyword in bash and zsh and a program in dash, which is the same before a plain command. */
const TIMED = /time[ \t]+(?=[\w./][\w./-]*(?:[ \t\n;&|=]|$))/y;

/** The grammar that bash, dash and zsh read alike. Whatever it does not name is refused. */
class PosixParser implements WordContext {
  /** One list for the line, and one for each `$(` that is open. */
  readonly #awaitingBody: HereDocument[][] = [[]];
  #nestedBodies = 0;

  constructor(
    readonly scanner: Scanner,
    readonly extended: boolean,
    private depth = 0,
  ) {}

  wholeText(): Script {
    const script = this.#script();
    if (!this.scanner.done) this.scanner.refuse();
    return this.#awaitingBody[0]?.length ? this.scanner.refuse('a here-document with no end') : script;
  }

  scriptIn(scanner: Scanner): Script {
    return new PosixParser(scanner, this.extended, this.depth).wholeText();
  }

  substitution(): Script {
    const { scanner } = this;
    const [from, bodiesBefore] = [scanner.at, this.#nestedBodies];
    this.#awaitingBody.push([]);
    const script = this.#body(/\)/y);
    if (this.#awaitingBody.pop()?.length) scanner.refuse('a here-document with no end');
    if (this.#nestedBodies > bodiesBefore && endsElsewhereInOldBash(scanner.line, from, scanner.at))
      scanner.refuse('an unpaired parenthesis or quote in a here-document inside $(…)');
    return script;
  }

  #script(): Script {
    const { scanner } = this;
    if (++this.depth > MAX_NESTING) scanner.refuse(`more than ${MAX_NESTING} levels of nesting`);
    const script: Script = [];
    let joint: Joint = ';';
    for (
      this.#skipLines();
      !((joint === ';' || joint === '&') && scanner.sees(CLOSES_SCRIPT));
      this.#skipLines()
    ) {
      const negated = joint !== '|' && scanner.take(/![ \t]+/y) !== undefined;
      if (joint !== '|' && !negated) scanner.take(TIMED);
      const command = this.#compoundWithRedirects() ?? this.#simple();
      scanner.read.commands.push(command);
      joint = this.#joint();
      script.push({ command, joint, negated });
    }
    this.depth--;
    return script;
  }

  #joint(): Joint {
    const { scanner } = this;
    if (this.extended && scanner.take(/\|&/y)) return '|';
    const written = scanner.take(/&&|\|\|?|&(?![>!])|;/y) as Joint | undefined;
    return written ?? (scanner.sees(/[\n)]|(?<=[ \t])#|$/y) ? ';' : scanner.refuse());
  }

  /** Passes blanks, comments and line breaks, with the bodies of here-documents that they begin. */
  #skipLines(): void {
    const { scanner } = this;
    const nested = this.#awaitingBody.length > 1;
    for (;;) {
      scanner.take(BLANKS);
      if (scanner.take(/#[^\n]*/y) && nested) scanner.refuse('a comment inside $(…)');
      if (!scanner.take(/\n/y)) return;
      if (this.#awaitingBody.slice(0, -1).some((outer) => outer.length > 0))
        scanner.refuse('a line break inside $(…) on the first line of a here-document');
      for (const document of this.#awaitingBody.at(-1)?.splice(0) ?? []) {
        if (nested && ++this.#nestedBodies > MAX_NESTED_HERE_DOCUMENTS)
          scanner.refuse('so many here-documents');
        const body = readBody(scanner, document, nested);
        document.redirect.target = document.expands ? this.#expansionsIn(body) : [text(body)];
      }
    }
  }

  #expansionsIn(body: string): Word {
    const scanner = new Scanner(body, this.scanner.read);
    if (body.includes('\\\n'))
      scanner.refuse('a continued line in a here-document with an unquoted delimiter');
    const parser = new PosixParser(scanner, this.extended, this.depth);
    // As if a body were awaited, which keeps each substitution to one line.
    parser.#awaitingBody[0]?.push({
      redirect: { kind: 'text', target: [] },
      delimiter: '',
      stripsTabs: false,
      expands: false,
    });
    return readQuoted(parser, '');
  }

  /** One or more commands, and the word that closes them. */
  #body(closer?: RegExp): Script {
    const script = this.#script();
    if (script.length === 0 || (closer && !this.scanner.take(closer))) this.scanner.refuse();
    return script;
  }

  #compoundWithRedirects(): CompoundCommand | undefined {
    const compound = this.#compound();
    if (!compound) return undefined;
    const redirects: Redirect[] = [];
    do this.scanner.take(BLANKS);
    while (this.#redirectInto(redirects));
    return { ...compound, redirects };
  }

  #compound(): Omit<CompoundCommand, 'redirects'> | undefined {
    const { scanner } = this;
    if (scanner.take(/\((?!\(|\\\n)/y)) return { kind: 'subshell', scripts: [this.#body(/\)/y)] };
    if (scanner.take(OPEN)) return { kind: 'group', scripts: [this.#body(CLOSE)] };
    if (scanner.take(WHILE)) return { kind: 'loop', scripts: [this.#body(DO), this.#body(DONE)] };
    if (scanner.take(FOR)) return { kind: 'loop', each: this.#loopHead(), scripts: [this.#body(DONE)] };
    if (!scanner.take(IF)) return undefined;
    const scripts: Script[] = [];
    do scripts.push(this.#body(THEN), this.#body());
    while (scanner.take(ELIF));
    if (scanner.take(ELSE)) scripts.push(this.#body());
    return scanner.take(FI) ? { kind: 'if', scripts } : scanner.refuse();
  }

  #loopHead(): CompoundCommand['each'] {
    const { scanner } = this;
    const name = scanner.take(/[ \t]+[A-Za-z_]\w*[ \t]+/y)?.trim();
    if (!name || RESERVED.split(' ').includes(name) || !scanner.take(IN)) return scanner.refuse();
    const values: Word[] = [];
    for (scanner.take(BLANKS); !scanner.sees(/[;\n]/y); scanner.take(BLANKS)) values.push(readWord(this));
    scanner.take(/;/y);
    this.#skipLines();
    return scanner.take(DO) ? { name, values } : scanner.refuse();
  }

  #simple(): SimpleCommand {
    const { scanner } = this;
    const from = scanner.at;
    const command: SimpleCommand = { kind: 'simple', assignments: [], words: [], redirects: [], source: '' };
    const { assignments, words, redirects } = command;
    for (; !scanner.sees(ENDS_COMMAND); scanner.take(BLANKS)) {
      if (this.#redirectInto(redirects)) continue;
      const name = words.length === 0 && scanner.take(/[A-Za-z_]\w*=/y)?.slice(0, -1);
      if (name) assignments.push({ name, value: readValue(this) });
      else if (words.length === 0 && scanner.sees(ANY_RESERVED)) scanner.refuse();
      else words.push(readWord(this));
    }
    // zsh starts a program of its own choice for a redirection with no command.
    if (words.length === 0 && redirects.length > 0) scanner.refuse('a redirection with no command');
    if (words.length + assignments.length === 0) scanner.refuse();
    command.source = scanner.line.slice(from, scanner.at).trim();
    return command;
  }

  #redirectInto(redirects: Redirect[]): boolean {
    const { scanner } = this;
    const written = (this.extended && scanner.take(EXTENDED_REDIRECT)) || scanner.take(REDIRECT);
    if (!written) return false;
    const operator = written.replace(/^\d/, '');
    scanner.take(/[ \t]+/y);
    if (operator === '<<' || operator === '<<-') {
      const document = readDelimiter(scanner, operator === '<<-');
      this.#awaitingBody.at(-1)?.push(document);
      redirects.push(document.redirect);
    } else if (operator.endsWith('&')) {
      redirects.push({
        kind: 'copy',
        target: [text(scanner.take(/[\d-](?=[ \t\n;&|)]|$)/y) ?? scanner.refuse())],
      });
    } else {
      // A file that is opened as an output can be written through /dev/stdout.
      const reads = operator === '<' && !/^[12]/.test(written);
      const kind = reads ? 'read' : operator === '<<<' ? 'text' : 'write';
      redirects.push({
        kind,
        target: readWord(this),
        silences: written === '2>',
        appends: operator.endsWith('>>'),
      });
    }
    return true;
  }
}

export function parsePosix(line: string, extended: boolean): ParsedLine {
  return parseWith(line, (scanner) => new PosixParser(scanner, extended).wholeText());
}
