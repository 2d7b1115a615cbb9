import type { Reach } from '../../call/effect.js';

/** A word as a program gets it. */
export interface Arg {
  /** There is none if the line alone does not say. */
  value?: string;
  /** What it is known to start with. */
  start: string;
  /** What it is in bash and zsh, though not in dash. That does for a word that is only searched for paths. */
  likely?: string;
  /** It may turn into any number of words. */
  splits?: boolean;
  /** The pattern that it comes from, which may find other files when the command runs. */
  pattern?: string;
  /** It stands for each of the files under the folder that `value` names, as `{}` does for `find`. */
  reach?: Reach;
  /** For a program's output: it is empty if the program fails, which cannot be ruled out. */
  mayFail?: boolean;
  /** For a program's output: the files whose names are its lines. */
  lines?: Arg;
}

export const literal = (value: string): Arg => ({ value, start: value });
export const UNKNOWN_ARG: Arg = { start: '', splits: true };
/** What comes through a pipe, where its text is not known. */
export const PIPED: Arg = { ...UNKNOWN_ARG };
/** One word that is no option and has no blank in it, such as a branch's name. */
export const SOME_NAME: Arg = { start: 'x' };
/** Stands for a word whose value is not known but cannot matter, such as a commit's hash or the time. */
export const STAND_IN: Arg = { ...literal('XXXXXX'), mayFail: true };

/** The name of the branch that is checked out. */
export const CURRENT_BRANCH: Arg = { ...SOME_NAME, likely: 'HEAD' };

/** The word, if it is what the program will get. */
export const exactly = ({ value, reach }: Arg) =>
  reach || value?.includes(STAND_IN.start) ? undefined : value;

export const mayBeOption = ({ value, start, splits }: Arg) =>
  value === undefined && (splits === true || start === '' || start.startsWith('-'));

/** As one word that a POSIX shell takes to the letter. */
export const singleQuoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
