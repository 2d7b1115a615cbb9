import type { Shell } from '../../call/site.js';
import { isLoopVariable, isProgramName, isSpecialVariable } from './builtins.js';
import { parseLine, shellsOf } from './parse.js';
import { type Command, fixedValue, type Redirect, type Word } from './syntax.js';
import { MAX_WRAPPERS, type ShellWord, wrappedBy } from './wrappers.js';

// The `command` condition goes by words as they are written, so the parser's list of commands is all that it needs.

export interface ShellCommand {
  /** Empty for an effect with no command, such as a lone assignment. */
  words: ShellWord[];
  /** It does more than its words say: it sets a variable, or redirects into a file. */
  altered: boolean;
  /** What it runs in turn, with the position of the word where that starts. */
  inner: { at: number; commands: ShellCommand[] }[];
  /** It stands for the rest of a line that has this in it. */
  fault?: string;
}

interface Nesting {
  shell: Shell;
  depth: number;
  /** Scripts inside a line are read again. Past one limit on all of that, the line is in doubt. */
  characters: { left: number };
}

const UNKNOWN: ShellCommand = { words: [undefined], altered: false, inner: [] };
const SIDE_EFFECT: ShellCommand = { words: [], altered: true, inner: [] };

function writesOrConnects({ kind, target }: Redirect): boolean {
  if (kind === 'text' || kind === 'copy') return false;
  const name = fixedValue(target);
  return name === undefined || (kind === 'read' ? /^\/dev\/(?:tcp|udp)\//.test(name) : name !== '/dev/null');
}

function commandOf(words: ShellWord[], altered: boolean, nesting: Nesting): ShellCommand {
  if (nesting.depth > MAX_WRAPPERS || !isProgramName(words[0] ?? '')) return UNKNOWN;
  const inner = wrappedBy(words).map((wrapped) => {
    if (wrapped === 'unknown') return { at: words.length, commands: [UNKNOWN] };
    const deeper = { ...nesting, depth: nesting.depth + 1 };
    const commands =
      'script' in wrapped
        ? commandsOfLine(wrapped.script, { ...deeper, shell: wrapped.shell ?? nesting.shell })
        : [commandOf(wrapped.words, wrapped.altered ?? false, deeper)];
    return { at: wrapped.at, commands };
  });
  return { words, altered, inner };
}

/** In `export A=$b`, the name is known though the value is not. */
function valuesOf(words: Word[]): ShellWord[] {
  const values = words.map(fixedValue);
  if (values[0] !== 'export') return values;
  return words.map(
    ([first], index) => values[index] ?? (first?.kind === 'text' ? /^\w+=/.exec(first.text)?.[0] : undefined),
  );
}

function settings(command: Command): ShellCommand[] {
  if (command.kind === 'simple')
    return command.assignments.map(({ name, value }) =>
      isSpecialVariable(name, fixedValue(value)) ? UNKNOWN : SIDE_EFFECT,
    );
  const name = command.each?.name;
  if (name === undefined) return [];
  return isSpecialVariable(name, undefined) ? [UNKNOWN] : isLoopVariable(name) ? [] : [SIDE_EFFECT];
}

function commandsOfLine(line: string, nesting: Nesting): ShellCommand[] {
  nesting.characters.left -= line.length;
  // Past the limit it is read all the same, so that what a deny rule finds does not depend on the order of the scripts.
  const excess = nesting.characters.left < 0 ? 'too many nested scripts' : undefined;
  const { commands, fault = excess } = parseLine(line, nesting.shell);
  const found = commands.flatMap((command) => [
    ...(command.kind === 'simple' && command.words.length > 0
      ? [commandOf(valuesOf(command.words), false, nesting)]
      : []),
    ...settings(command),
    ...(command.redirects.some(writesOrConnects) ? [SIDE_EFFECT] : []),
  ]);
  return fault ? [...found, { ...UNKNOWN, fault }] : found;
}

/** Every command that a line may run, wherever in the line it sits, in each shell that may run it. */
export function commandsIn(line: string, named?: Shell): ShellCommand[] {
  return shellsOf(named).flatMap((shell) =>
    commandsOfLine(line, { shell, depth: 0, characters: { left: 3 * line.length + 1000 } }),
  );
}
