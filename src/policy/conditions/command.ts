import { remembered, spend } from '../../call/budget.js';
import { allOf, anyOf, type Condition, Doubt, type Outcome } from '../../call/condition.js';
import type { Shell } from '../../call/site.js';
import { commandsIn, type ShellCommand } from '../../effects/shell/commands.js';
import { adviceOn, parseLine } from '../../effects/shell/parse.js';
import { costOfParsing } from '../../effects/shell/scanner.js';
import { fixedValue } from '../../effects/shell/syntax.js';
import { programName } from '../../effects/shell/wrappers.js';
import { areFurtherWords } from './further-words.js';

const SPELL_IT_OUT = new Doubt(
  'write it as plain shell commands with literal words, with no variables, globs or indirection',
);

const doubtAbout = ({ fault }: ShellCommand) => (fault ? new Doubt(adviceOn(fault)) : SPELL_IT_OUT);

function startsWith(command: ShellCommand, prefix: string[]): Outcome {
  const { words } = command;
  for (const [index, wanted] of prefix.entries()) {
    if (index < words.length && words[index] === undefined) return doubtAbout(command);
    if (words[index] !== wanted) return false;
  }
  return true;
}

function surelyOneOf(command: ShellCommand, prefixes: string[][]): Outcome {
  if (command.altered) return false;
  const outcomes = prefixes.map((prefix) => startsWith(command, prefix));
  const named = prefixes.reduce(
    (most, { length }, index) => (outcomes[index] === true ? Math.max(most, length) : most),
    0,
  );
  if (named === 0) return anyOf(outcomes);
  // Allowing a wrapper does not allow what it runs, unless the rule's words name that too.
  const unnamed = command.inner.filter(({ at }) => at >= named).flatMap(({ commands }) => commands);
  return allOf(unnamed.map((wrapped) => surelyOneOf(wrapped, prefixes)));
}

/** These git commands neither push nor run a program that their words name, whatever those words are. */
const NEVER_PUSHES =
  /^(?:add|blame|branch|checkout|commit|diff|log|ls-files|merge-base|mv|reset|restore|rev-list|rev-parse|rm|show|stash|status|switch|tag)$/;

function neverPushes([word, ...rest]: ShellCommand['words']): boolean {
  const skipped = word === '-C' && rest[0] !== undefined ? rest.slice(1) : undefined;
  return NEVER_PUSHES.test((skipped ? skipped[0] : word === '--no-pager' ? rest[0] : word) ?? '');
}

function contains(command: ShellCommand, [program = '', ...wanted]: string[]): Outcome {
  const first = command.words[0];
  if (first === undefined) return command.words.length > 0 && doubtAbout(command);
  if (programName(first) !== programName(program)) return false;
  const rest = command.words.slice(1);
  if (programName(first) === 'git' && wanted[0] === 'push' && neverPushes(rest)) return false;
  const found = rest.reduce(
    (count, word) => count + (word !== undefined && word === wanted[count] ? 1 : 0),
    0,
  );
  return found === wanted.length || (rest.includes(undefined) && SPELL_IT_OUT);
}

function possiblyOneOf(command: ShellCommand, prefixes: string[][]): Outcome {
  const inner = command.inner.flatMap(({ commands }) => commands);
  return anyOf([
    ...prefixes.map((prefix) => contains(command, prefix)),
    ...inner.map((wrapped) => possiblyOneOf(wrapped, prefixes)),
  ]);
}

function wordsIn(prefix: string, shell: Shell): string[] | undefined {
  const { script, fault } = parseLine(prefix, shell);
  const only = !fault && script.length === 1 ? script[0]?.command : undefined;
  if (only?.kind !== 'simple' || only.assignments.length > 0) return undefined;
  const words = only.words.map(fixedValue);
  const isPlain = only.redirects.every(
    ({ kind, target }) => kind !== 'write' || fixedValue(target) === '/dev/null',
  );
  return isPlain && words.every((word) => word !== undefined) ? words : undefined;
}

function readingsOf(prefix: string): string[][] {
  const shells: Shell[] = prefix.includes('\\') ? ['bash', 'powershell'] : ['bash'];
  const readings = shells.map((shell) => wordsIn(prefix, shell)).filter((words) => words !== undefined);
  if (readings.length > 0) return readings;
  throw new Error(`"${prefix}" is not the first words of one command, such as "git status"`);
}

const sizeOf = ({ words, inner }: ShellCommand): number =>
  inner
    .flatMap(({ commands }) => commands)
    .reduce((size, wrapped) => size + sizeOf(wrapped), 4 + words.length / 8);

export function command(typed: string[], further?: string[]): Condition<ShellCommand> {
  const prefixes = typed.flatMap(readingsOf);
  return {
    split(value, reading) {
      if (typeof value !== 'string') return new Doubt('give it as one shell line in a string');
      return remembered(reading, `shell:${value}`, () => {
        spend(reading, costOfParsing(value));
        return commandsIn(value, reading.site.shell);
      });
    },
    test(item, reading) {
      spend(reading, (sizeOf(item) * prefixes.length) / 4);
      if (!reading.certain) return possiblyOneOf(item, prefixes);
      const fits = ({ length }: string[]) =>
        !further || areFurtherWords(item.words.slice(length), further, reading.effect !== undefined);
      return surelyOneOf(item, prefixes.filter(fits));
    },
  };
}
