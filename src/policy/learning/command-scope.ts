import { maskText } from '../../base/text/secrets.js';
import type { Effect } from '../../call/effect.js';
import { asksAboutCommand, namesSubjects, wordsToCommand } from '../../effects/programs/command-words.js';
import { isShellScript } from '../../effects/recipes/kinds.js';
import { singleQuoted } from '../../effects/shell/arg.js';
import { isNumberOrHash, isOption, partsOf, type Word } from '../conditions/further-words.js';
import type { Conditions } from '../rule.js';
import { messagePatterns } from './message-scope.js';

const quoted = (word: string) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : singleQuoted(word));

const isLiteral = (word?: string): word is string =>
  word !== undefined && word.length <= 200 && !/[\n\\]/.test(word);

/** With one of these a command does less, so it may not be left out. */
const HOLDS_BACK =
  /^-[hn]$|help|dry|check|noop|what-?if|preview|plan|draft|simulate|pretend|read-?only|local|safe|test|list|keep|only|skip|^--no-|exclude|interactive|backup/i;
const SHAPES_OUTPUT = /^--(?:json|verbose|quiet|no-color|no-pager)$/;
/** The value of one of these says where a command acts. */
const PICKS_TARGET =
  /^--?(?:env\w*|stage|target|profile|context|cluster|namespace|region|account|project|app|host|server|url|db|database|config|workspace|tag|base|registry|repo|channel)$/i;
/** The value of one of these is for people to read, whatever marks it holds. */
const TAKES_PROSE = /^(?:-m|--(?:message|title|body|description|desc|reason|notes?|comment|summary))$/;
const TAKES_CODE = /^(?:-[ce]|--(?:command|cmd|exec\w*|eval|run|script|query|sql))$/;
const LOOKS_LIKE_CODE =
  /[;=|&$<>*`{}]|\w\(|\s-+[a-z]|^\s*(?:select|with|insert|update|delete|drop|alter|create|truncate|pragma|show|explain)\s/i;

/** A query or a command has blanks too, and another one in its place may do anything. */
const isProse = (word = '', option = '') =>
  /\s/.test(word) && (TAKES_PROSE.test(option) || !(TAKES_CODE.test(option) || LOOKS_LIKE_CODE.test(word)));

/** `shop-*` for an id such as `shop-12`, of which there is a new one each day. */
export const stemOf = (word = '') => /^([a-z]+-)[a-z]{0,3}\d[\w.]*$/i.exec(word)?.[1]?.concat('*');

/** Prose and numbers differ from call to call, and so does all that follows a verb such as `show`. Any other word may pick the target. */
function patternsFor(words: Word[], isFree: boolean): Word[] {
  return words.map((word, at) => {
    if (word !== undefined && isOption(word)) {
      const isNeeded =
        !SHAPES_OUTPUT.test(word) && (!isFree || HOLDS_BACK.test(word) || PICKS_TARGET.test(word));
      return word.includes('*') ? undefined : isNeeded ? word : `[${word}]`;
    }
    const picksTarget = PICKS_TARGET.test(words[at - 1] ?? '');
    if (isFree && !picksTarget) return '*';
    if (isNumberOrHash(word ?? '') && !picksTarget) return '#';
    if (stemOf(word) && !picksTarget) return stemOf(word);
    if (isProse(word, words[at - 1]) && !picksTarget) return '* *';
    return isLiteral(word) && !/\*|^\[|^#$/.test(word) ? word : undefined;
  });
}

/** How many of the words after an unknown command still name it, as `check` does after `manage.py`. */
function furtherCommands(named: Word[], [first = '-', ...rest]: Word[]): number {
  if (namesSubjects(named) || first.startsWith('-') || stemOf(first) || isNumberOrHash(first)) return 0;
  return wordsToCommand([first, ...rest.map((word) => word ?? '?')]) ?? 0;
}

/** The command of an effect as a rule names it. What is sent or not known is also held to its further words. */
export function commandConditions({
  kind,
  command = [],
  prefix = 0,
  runsFile = '',
}: Effect): Conditions | undefined {
  const [start, after] = [command.slice(0, prefix), command.slice(prefix)];
  // A shell script often takes no notice of `--help`.
  const isHelp = kind === 'other' && asksAboutCommand(after) && !isShellScript(runsFile);
  const words = command.slice(0, prefix + (kind === 'other' && !isHelp ? furtherCommands(start, after) : 0));
  if (prefix === 0 || !words.every(isLiteral)) return undefined;
  const named = words.map(quoted).join(' ');
  if (kind !== 'other' && kind !== 'send') return { command: named };

  const isFree = kind === 'send' || isHelp || namesSubjects(words);
  const message = messagePatterns(kind === 'send' ? named : '', command.slice(words.length));
  const patterns = [...message.patterns, ...patternsFor(partsOf(message.rest), isFree)];
  if (!patterns.every((pattern) => pattern !== undefined)) return undefined;
  // A secret is not written into the config.
  const line = [named, ...patterns].join(' ');
  if (maskText(line) !== line) return undefined;
  return {
    command: named,
    with: [...new Set([...patterns.filter((one) => one !== '*'), ...(isFree ? ['*'] : [])])],
  };
}
