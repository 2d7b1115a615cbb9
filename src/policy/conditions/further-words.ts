import { wildcardMatches } from '../../call/patterns.js';

type Word = string | undefined;

export const isOption = (word: string) => /^[-+][^\s]+$/.test(word) && !/^-\d+\.?\d*$/.test(word);

export const isNumberOrHash = (word: string) => /^#?\d+$|^(?=.*\d)[\da-f][\da-f-]{6,63}$/.test(word);

/** `--name=value` counts as its two parts. */
export const partsOf = (words: Word[]): Word[] =>
  words.flatMap((word) => /^(--?[\w.-]+)=(.*)$/s.exec(word ?? '')?.slice(1) ?? [word]);

function fits(word: Word, pattern: string, trustsUnknown: boolean): boolean {
  if (word === undefined) return trustsUnknown && pattern === '*';
  if (pattern === '#') return isNumberOrHash(word);
  return isOption(word) === isOption(pattern) && wildcardMatches(pattern, word);
}

const optionalPartOf = (pattern: string) => /^\[(.+)\]$/s.exec(pattern)?.[1];

/**
 * Whether each word fits a pattern, and each plain pattern that is not in brackets is there: to leave out `--dry-run` is as
 * much a change as to add a word. An effect's own description has said whether a word that is not known may be an option.
 */
export function areFurtherWords(words: Word[], patterns: string[], trustsUnknown: boolean): boolean {
  const parts = partsOf(words);
  const needed = patterns.filter((pattern) => !pattern.includes('*') && !optionalPartOf(pattern));
  return (
    parts.every((word) =>
      patterns.some((pattern) => fits(word, optionalPartOf(pattern) ?? pattern, trustsUnknown)),
    ) && needed.every((pattern) => parts.some((word) => fits(word, pattern, false)))
  );
}
