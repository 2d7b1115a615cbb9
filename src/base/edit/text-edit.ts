// Edits that JSON and TOML have in common. Each touches as little as it can, and keeps every comment.
import { sameJson } from '../json/digest.js';

export type Range = readonly [start: number, end: number];

export interface Syntax {
  /** Matches each string and each comment. */
  tokens: RegExp;
  write(value: unknown): string;
}

export const splice = (text: string, [start, end]: Range, insert = '') =>
  text.slice(0, start) + insert + text.slice(end);
export const lineEndOf = (text: string) => (text.includes('\r\n') ? '\r\n' : '\n');
const isComment = (token: string) => !/^["']/.test(token);

/** Removes an element or a property with its comma, and its line if that is then empty. */
export function remove(text: string, [from, end]: Range, { tokens }: Syntax): string {
  const blanked = text.replace(tokens, (token) =>
    isComment(token) ? token.replace(/[^\r\n]/g, ' ') : token,
  );
  const after = /^\s*,/.exec(blanked.slice(end))?.[0].length;
  const kept = (text.slice(from, end).match(tokens) ?? [])
    .filter(isComment)
    .map((comment) => (comment.startsWith('/*') ? comment : comment + lineEndOf(text)))
    .join('');
  const before = blanked.slice(0, from).trimEnd().length - 1;
  let rest = (after ? splice(text, [end + after - 1, end + after]) : text).slice(end);
  let start =
    after || text[before] !== ',' ? text.slice(0, from) : splice(text.slice(0, from), [before, before + 1]);
  if (!kept && /\n[ \t]*$/.test(start) && /^[ \t]*\r?\n/.test(rest))
    [start, rest] = [start.replace(/[ \t]*$/, ''), rest.replace(/^[ \t]*\r?\n/, '')];
  else if (after) rest = rest.replace(/^ /, '');
  else start = start.replace(/(?<=\S) $/, '');
  return start + kept + rest;
}

/** Wrapping adds words at the front of a list, and unwrapping takes them away. The list must not be empty. */
export function setList(
  original: string,
  current: unknown[],
  wanted: unknown[],
  rangeOf: (text: string, index: number) => Range,
  syntax: Syntax,
): string {
  let shared = 0;
  while (
    shared < Math.min(current.length, wanted.length) &&
    sameJson(current.at(-1 - shared), wanted.at(-1 - shared))
  )
    shared++;
  const added = wanted.slice(0, wanted.length - shared).map(syntax.write);
  const [first] = rangeOf(original, 0);
  const gap = /\r?\n[ \t]*$/.exec(original.slice(0, first))?.[0] ?? ' ';
  let text = splice(original, [first, first], added.map((word) => `${word},${gap}`).join(''));
  for (let count = current.length - shared; count > 0; count--)
    text = remove(text, rangeOf(text, added.length), syntax);
  return text;
}
