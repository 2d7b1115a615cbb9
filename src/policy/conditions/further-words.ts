import { wildcardMatches } from '../patterns.js';

type Word = string | undefined;

export const isOption = (word: string) => /^[-+][^\s]+$/.test(word) && !/^-\d+\.?\d*$/.test(word);

/** `--name=value` counts as its two parts. */
export const partsOf = (words: Word[]): Word[] =>
  words.flatMap((word) => /^(--?[\w.-]+)=(.*)$/s.exec(word ?? '')?.slice(1) ?? [word]);

function fits(word: Word, pattern: string, trustsUnknown: boolean): boolean {
  if (word === undefined) return trustsUnknown && pattern === '*';
  if (pattern === '#') return /^#?\d+$/.test(word);
  return isOption(word) === isOption(pattern) && wildcardMatches(pattern, word);
}

/**
 * Whether each word fits a pattern, and each plain pattern is there: to leave out `--dry-run` or `staging` is as much
 * a change as to add a word. An effect's own description has said whether a word that is not known may be an option.
 */
export function areFurtherWords(words: Word[], patterns: string[], trustsUnknown: boolean): boolean {
  const parts = partsOf(words);
  return (
    parts.every((word) => patterns.some((pattern) => fits(word, pattern, trustsUnknown))) &&
    patterns.every((pattern) => pattern.includes('*') || parts.some((word) => fits(word, pattern, false)))
  );
}
