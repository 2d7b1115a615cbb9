export type Part =
  | { kind: 'text'; text: string }
  /** Unquoted `*`, `?`, `[` or braces, which the shell may replace with other words. */
  | { kind: 'pattern'; text: string }
  /** An unquoted `~` at the start of a word. */
  | { kind: 'home' }
  | { kind: 'variable'; name: string; quoted: boolean }
  | { kind: 'output'; script: Script; quoted: boolean }
  /** `<(…)` or `>(…)`. */
  | { kind: 'pipe'; script: Script }
  /** It runs nothing, but its value is not worked out, or differs between shells. It may use a variable. */
  | { kind: 'unknown'; quoted?: boolean; name?: string; likely?: string };

export type Word = Part[];

export interface Redirect {
  /** `text` is a here-document or here-string, and `copy` joins or closes descriptors. */
  kind: 'read' | 'write' | 'text' | 'copy';
  target: Word;
  /** It concerns only the command's error messages. */
  silences?: boolean;
  appends?: boolean;
}

export interface SimpleCommand {
  kind: 'simple';
  assignments: { name: string; value: Word }[];
  words: Word[];
  redirects: Redirect[];
  /** As written in the line. */
  source: string;
}

export interface CompoundCommand {
  kind: 'subshell' | 'group' | 'if' | 'loop';
  /** The conditions and bodies, in the order of the line. */
  scripts: Script[];
  each?: { name: string; values: Word[] };
  redirects: Redirect[];
}

export type Command = SimpleCommand | CompoundCommand;
export type Joint = ';' | '&' | '&&' | '||' | '|';
/** Each command, with the operator that follows it. */
export type Script = { command: Command; joint: Joint; negated?: boolean }[];

export interface ParsedLine {
  script: Script;
  /** Every command of the script, however deeply it sits. Each comes after the commands inside it. */
  commands: Command[];
  /** What is outside the grammar. The other two then hold only the simple commands that came before it. */
  fault?: string;
}

export const text = (value: string): Part => ({ kind: 'text', text: value });
export const UNKNOWN_PART: Part = { kind: 'unknown' };

/** The word as the program gets it, if the line alone says so. The home folder stays `~`. */
export function fixedValue(word: Word): string | undefined {
  let value = '';
  for (const part of word) {
    if (part.kind !== 'text' && part.kind !== 'home') return undefined;
    value += part.kind === 'text' ? part.text : '~';
  }
  // A quoted "~" is another folder than the one that a rule means by it.
  return word[0]?.kind === 'text' && /^~(?:\/|$)/.test(value) ? undefined : value;
}
