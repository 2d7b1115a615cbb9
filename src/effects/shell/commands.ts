import { isLoopVariable, isProgramName, isSpecialVariable } from './builtins.js';
import { MAX_LINE_LENGTH, parseLine, shellsOf } from './parse.js';
import { type Command, fixedValue, type Redirect, type Script, type Shell, type Word } from './syntax.js';
import { type ShellWord, wrappedBy } from './wrappers.js';

const MAX_WRAPPERS = 8;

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

interface Walk {
  shell: Shell;
  depth: number;
  /** Scripts inside a line are read again, and all of that shares one limit. */
  characters: { left: number };
}

const UNKNOWN: ShellCommand = { words: [undefined], altered: false, inner: [] };
const SIDE_EFFECT: ShellCommand = { words: [], altered: true, inner: [] };

function writesOrConnects({ kind, target }: Redirect): boolean {
  if (kind === 'text' || kind === 'copy') return false;
  const name = fixedValue(target);
  return name === undefined || (kind === 'read' ? /^\/dev\/(?:tcp|udp)\//.test(name) : name !== '/dev/null');
}

function commandOf(words: ShellWord[], altered: boolean, walk: Walk): ShellCommand {
  if (walk.depth > MAX_WRAPPERS || !isProgramName(words[0] ?? '')) return UNKNOWN;
  const inner = wrappedBy(words).map((wrapped) => {
    if (wrapped === 'unknown') return { at: words.length, commands: [UNKNOWN] };
    const deeper = { ...walk, depth: walk.depth + 1 };
    const commands =
      'script' in wrapped
        ? commandsOfLine(wrapped.script, { ...deeper, shell: wrapped.shell ?? walk.shell })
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

function commandsOfScript(script: Script, walk: Walk): ShellCommand[] {
  return script.flatMap(({ command }) => {
    const isSimple = command.kind === 'simple';
    const words = isSimple
      ? [...command.words, ...command.assignments.map(({ value }) => value)]
      : (command.each?.values ?? []);
    const parts = [...words, ...command.redirects.map(({ target }) => target)].flat();
    const scripts = [
      ...parts.flatMap((part) => ('script' in part ? [part.script] : [])),
      ...(isSimple ? [] : command.scripts),
    ];
    return [
      ...(isSimple && command.words.length > 0 ? [commandOf(valuesOf(command.words), false, walk)] : []),
      ...settings(command),
      ...(command.redirects.some(writesOrConnects) ? [SIDE_EFFECT] : []),
      ...scripts.flatMap((inner) => commandsOfScript(inner, walk)),
    ];
  });
}

function commandsOfLine(line: string, walk: Walk): ShellCommand[] {
  walk.characters.left -= Math.min(line.length, MAX_LINE_LENGTH);
  if (walk.characters.left < 0) return [UNKNOWN];
  const { script, fault } = parseLine(line, walk.shell);
  return [...commandsOfScript(script, walk), ...(fault ? [{ ...UNKNOWN, fault }] : [])];
}

/** Every command that a line may run, wherever in the line it sits, in each shell that may run it. */
export function commandsIn(line: string, named?: Shell): ShellCommand[] {
  return shellsOf(named).flatMap((shell) =>
    commandsOfLine(line, { shell, depth: 0, characters: { left: 3 * line.length + 1000 } }),
  );
}
