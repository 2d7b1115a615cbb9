import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { ClientRule } from '../../policy/learning/carried.js';
import { pathsInFolder } from '../files/places.js';
import { codexHome, PLAIN_CALL, TEXT_OR_COMMENT } from './rules.js';

interface PrefixRule {
  decision: string;
  /** For each word, the texts that it may be. */
  pattern: string[][];
}

/** The rules are a program. Nothing is taken from a file that has more in it than calls with literal texts. */
function rulesIn(source: string): PrefixRule[] {
  const texts: string[] = [];
  const code = source
    .replace(TEXT_OR_COMMENT, (found) => (found[0] === '#' ? '' : `[${texts.push(found.slice(1, -1)) - 1}]`))
    .replace(/\s/g, '');
  if (code.replace(PLAIN_CALL, '') !== '' || code.includes('][')) return [];
  const textsOf = (part = '') => (part.match(/\d+/g) ?? []).map((number) => texts[Number(number)] ?? '');
  return [...code.matchAll(PLAIN_CALL)]
    .filter(([, name]) => name === 'prefix_rule')
    .map(([, , fields = '']) => {
      const words = /\bpattern=\[([^a-z]*)\]/.exec(fields)?.[1] ?? '';
      return {
        decision: textsOf(/\bdecision=([^a-z]*)/.exec(fields)?.[1])[0] ?? 'allow',
        pattern: (words.match(/\[(?:\[\d+\],?)+\]|\[\d+\]/g) ?? []).map(textsOf),
      };
    });
}

/** Whether some line starts with both. */
const overlaps = ({ pattern }: PrefixRule, words: string[]) =>
  words.every((word, at) => pattern[at]?.includes(word) ?? true);

/** Only the rules in the user's own folder count. */
export function codexAllowRules(): ClientRule[] {
  const rules = pathsInFolder(path.join(codexHome(), 'rules'))
    .filter((file) => file.endsWith('.rules'))
    .flatMap((file) => rulesIn(readFileSync(file, 'utf8')));
  const stricter = rules.filter(({ decision }) => decision !== 'allow');
  return rules
    .filter(({ decision, pattern }) => decision === 'allow' && pattern.length > 0)
    .map(({ pattern }) => {
      const words = pattern.flat();
      const isPlain = words.length === pattern.length && words.every((word) => /^[^\\]+$/.test(word));
      const isWhole = isPlain && !stricter.some((rule) => overlaps(rule, words));
      const text = pattern.map((choices) => choices.join('|')).join(' ');
      return isWhole ? { text, command: { words, isPrefix: true } } : { text };
    });
}
