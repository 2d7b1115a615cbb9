import { allOf, anyOf, type Condition, Doubt, type Outcome, remembered } from './condition.js';
import { commandsIn, type ShellCommand } from './shell.js';
import { programName } from './shell-wrappers.js';

const MAX_LINE_LENGTH = 256 * 1024;
const SPELL_IT_OUT = new Doubt(
  'write it as plain shell commands with literal words, with no variables, globs or indirection',
);

function startsWith(
  { words, altered, inner }: ShellCommand,
  prefix: string[],
  prefixes: string[][],
): Outcome {
  if (altered) return false;
  for (const [index, wanted] of prefix.entries()) {
    if (index < words.length && words[index] === undefined) return SPELL_IT_OUT;
    if (words[index] !== wanted) return false;
  }
  // Allowing a wrapper does not allow what it runs, unless the rule's words name that too.
  const unnamed = inner.filter(({ at }) => at >= prefix.length).flatMap(({ commands }) => commands);
  return allOf(unnamed.map((command) => surelyOneOf(command, prefixes)));
}

function surelyOneOf(command: ShellCommand, prefixes: string[][]): Outcome {
  return anyOf(prefixes.map((prefix) => startsWith(command, prefix, prefixes)));
}

function contains({ words }: ShellCommand, [program = '', ...wanted]: string[]): Outcome {
  if (words.length === 0) return false;
  const [first, ...rest] = words;
  if (first === undefined) return SPELL_IT_OUT;
  if (programName(first) !== programName(program)) return false;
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

export function command(typed: string[]): Condition<ShellCommand> {
  const prefixes = typed.map((text) => {
    const [first, ...others] = commandsIn(text);
    const words = first?.words.filter((word) => word !== undefined) ?? [];
    if (
      words.length === 0 ||
      words.length !== first?.words.length ||
      others.some((other) => other.words[0] || other.altered)
    ) {
      throw new Error(`"${text}" is not the first words of one command, such as "git status"`);
    }
    return words;
  });
  return {
    split(value, reading) {
      if (typeof value !== 'string') return new Doubt('give it as one shell line in a string');
      if (value.length > MAX_LINE_LENGTH) return new Doubt('keep the shell line under 256 KiB');
      return remembered(reading, `shell:${value}`, () => commandsIn(value));
    },
    test: (item, { certain }) => (certain ? surelyOneOf : possiblyOneOf)(item, prefixes),
  };
}
