import type { Effect } from '../effects/effect.js';
import { namesSubjects, wordsToCommand } from '../effects/programs/unknown.js';
import { singleQuoted } from '../effects/shell/arg.js';
import { isOption, partsOf } from '../policy/conditions/further-words.js';
import type { Conditions } from '../policy/rule.js';
import { maskText } from '../text/secrets.js';

const quoted = (word: string) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : singleQuoted(word));

const isLiteral = (word?: string): word is string =>
  word !== undefined && word.length <= 200 && !/[\n\\]/.test(word);

/** Prose and numbers differ from call to call. Any other word may be what picks the target. */
function patternOf(word: string | undefined, isFree: boolean): string | undefined {
  if (word !== undefined && isOption(word)) return word.includes('*') ? undefined : word;
  if (isFree) return '*';
  if (word === undefined) return undefined;
  if (/^#?\d+$/.test(word)) return '#';
  if (/\s/.test(word)) return '* *';
  return isLiteral(word) && !word.includes('*') ? word : undefined;
}

/** The command of an effect as a rule names it. What is sent or not known is also held to its further words. */
export function commandConditions({ kind, command = [], prefix = 0 }: Effect): Conditions | undefined {
  const after = command.slice(prefix).map((word) => word ?? '?');
  const goesOn = kind === 'other' && !namesSubjects(command.slice(0, prefix)) && !after[0]?.startsWith('-');
  const words = command.slice(0, prefix + ((goesOn && wordsToCommand(after)) || 0));
  if (prefix === 0 || !words.every(isLiteral)) return undefined;
  const named = words.map(quoted).join(' ');
  if (kind !== 'other' && kind !== 'send') return { command: named };

  const isFree = kind === 'send' || namesSubjects(words);
  const further = partsOf(command.slice(words.length));
  const patterns = further.map((word) => patternOf(word, isFree));
  if (!patterns.every((pattern) => pattern !== undefined)) return undefined;
  const line = [named, ...patterns].join(' ').replaceAll(/[*#]/g, '$x');
  // A secret is not written into the config.
  if (maskText(line) !== line) return undefined;
  return { command: named, with: [...new Set([...patterns, ...(isFree ? ['*'] : [])])].sort() };
}
