import type { Command, ParsedLine, Script } from './syntax.js';

/** Shells use some of these as marks of their own, and a lone surrogate has no bytes. */
const CONTROL = /[^\P{Cc}\t\n]|\p{Cs}/u;

const MAX_TOKENS = 20_000;

/** In the points of a call's budget. */
export const costOfParsing = ({ length }: string) => 100 + length + Math.min(length, MAX_TOKENS) * 10;

class OutsideGrammar extends Error {}

/** A place in a line. Patterns given to it must be sticky. */
export class Scanner {
  at = 0;

  constructor(
    readonly line: string,
    /** Shared with the scanners of backquotes and here-documents in the line. */
    readonly read: { tokens: number; commands: Command[] } = { tokens: 0, commands: [] },
  ) {}

  get next(): string {
    return this.line.charAt(this.at);
  }

  get done(): boolean {
    return this.at >= this.line.length;
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.line);
  }

  take(pattern: RegExp): string | undefined {
    const from = this.at;
    if (!this.sees(pattern)) return undefined;
    if (++this.read.tokens > MAX_TOKENS) this.refuse(`more than ${MAX_TOKENS} tokens`);
    this.at = pattern.lastIndex;
    return this.line.slice(from, this.at);
  }

  /** With no words for it, the text that comes next is named. */
  refuse(what?: string): never {
    const [ahead = ''] = this.line.slice(this.at, this.at + 16).split('\n');
    throw new OutsideGrammar(what ?? (ahead ? `"${ahead}"` : 'an unfinished command'));
  }
}

/** Reads a whole line, or says where it leaves the grammar. */
export function parseWith(line: string, read: (scanner: Scanner) => Script): ParsedLine {
  const scanner: Scanner = new Scanner(line);
  try {
    if (CONTROL.test(line)) scanner.refuse('a control character');
    const script = read(scanner);
    return scanner.done ? { script, commands: scanner.read.commands } : scanner.refuse();
  } catch (error) {
    if (!(error instanceof OutsideGrammar)) throw error;
    const commands = scanner.read.commands.filter(({ kind }) => kind === 'simple');
    return { script: commands.map((command) => ({ command, joint: ';' })), commands, fault: error.message };
  }
}
