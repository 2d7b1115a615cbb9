import {
  type Command,
  forEachChild,
  parse,
  type Redirect,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import { type ShellWord, wrappedBy } from './shell-wrappers.js';

const MAX_WRAPPERS = 8;

export interface ShellCommand {
  /** Empty for an effect with no command, such as a lone assignment. */
  words: ShellWord[];
  /** It does more than its words say: it sets a variable, or redirects into a file. */
  altered: boolean;
  /** What it runs in turn, with the position of the word where that starts. */
  inner: { at: number; commands: ShellCommand[] }[];
}

const UNKNOWN: ShellCommand = { words: [undefined], altered: false, inner: [] };
const SIDE_EFFECT: ShellCommand = { words: [], altered: true, inner: [] };
/** These builtins evaluate a subscript in a variable's name, and a command inside it. */
const TAKES_VARIABLE_NAMES =
  /^(?:printf|test|\[|read|declare|typeset|local|export|readonly|unset|wait|getopts)$/;

function isFixed(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(isFixed);
  // Shells differ on escapes in $'…', and sh has no such quoting at all.
  if (part.type === 'AnsiCQuoted') return !part.text.includes('\\');
  return part.type === 'Literal' || part.type === 'SingleQuoted';
}

function fixedValue(word: Word): ShellWord {
  return (word.parts ?? []).every(isFixed) ? word.value : undefined;
}

function writesOrConnects({ operator, target, descriptor }: Redirect): boolean {
  const name = target && fixedValue(target);
  if (name === undefined || descriptor?.type === 'FileDescriptorVariable') return true;
  if (operator.endsWith('&') && /^(?:\d+|-)$/.test(name)) return false;
  return operator === '<' ? /^\/dev\/(?:tcp|udp)\//.test(name) : name !== '/dev/null';
}

function commandOf(words: ShellWord[], altered: boolean, depth: number): ShellCommand {
  if (depth > MAX_WRAPPERS) return UNKNOWN;
  const inner = wrappedBy(words).map((wrapped) => {
    if (wrapped === 'unknown') return { at: words.length, commands: [UNKNOWN] };
    if ('script' in wrapped) return { at: wrapped.at, commands: commandsIn(wrapped.script, depth + 1) };
    return { at: wrapped.at, commands: [commandOf(wrapped.words, wrapped.altered ?? false, depth + 1)] };
  });
  return { words, altered, inner };
}

function evaluatesNames([program, ...rest]: ShellWord[]): boolean {
  if (!TAKES_VARIABLE_NAMES.test(program ?? '')) return false;
  if (program === 'printf') return rest[0] === undefined || rest[0].startsWith('-v');
  if (program === 'test' || program === '[') return rest.includes('-v') || rest.includes(undefined);
  return rest.some((word) => word === undefined || word.includes('[') || /^-\w*[in]/.test(word));
}

function simpleCommand(node: Command, depth: number): ShellCommand[] {
  if (!node.name) return [];
  const args = node.args.map((arg) => {
    if (arg.type === 'Word') return fixedValue(arg);
    return arg.value.type === 'Word' && !arg.index ? `${arg.name}=${fixedValue(arg.value) ?? ''}` : undefined;
  });
  const words = [node.name.text === '[' ? '[' : fixedValue(node.name), ...args];
  return [commandOf(words, false, depth), ...(evaluatesNames(words) ? [UNKNOWN] : [])];
}

/** What a node does by itself, apart from its children. */
function effectsOf(node: SyntaxNode, depth: number): ShellCommand[] {
  switch (node.type) {
    case 'Script':
      return node.errors?.length ? [UNKNOWN] : [];
    case 'Command':
      return simpleCommand(node, depth);
    case 'Redirect':
      return writesOrConnects(node) ? [SIDE_EFFECT] : [];
    case 'Assignment':
      return [node.index ? UNKNOWN : SIDE_EFFECT];
    case 'For':
      // A loop over PATH or IFS would change what the commands in it mean.
      return /^[a-z][a-z\d]*$/.test(node.name.value) && node.name.value !== 'path' ? [] : [SIDE_EFFECT];
    case 'Function':
    case 'Coproc':
    case 'Select':
      return [SIDE_EFFECT];
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return node.script && !/^\$\{/.test(node.text) ? [] : [UNKNOWN];
    case 'AnsiCQuoted':
      return node.text.includes("\\'") ? [UNKNOWN] : [];
    // Arithmetic evaluates the text of any variable that it names, and a command inside that.
    case 'ArithmeticExpansion':
      return /^\$[([]+[\d\s+*/%()-]*[)\]]$/.test(node.text) ? [] : [UNKNOWN];
    case 'ArithmeticCommand':
    case 'ArithmeticFor':
      return [UNKNOWN];
    case 'TestUnary':
    case 'TestBinary':
      return /^-(?:v|R|eq|ne|lt|le|gt|ge)$/.test(node.operator) ? [UNKNOWN] : [];
    case 'ParameterExpansion':
      return /^\$\{#?(?:\w+|[@*?#])(?:(?::?[-+]|##?|%%?)[\w./*-]*)?\}$/.test(node.text) ? [] : [UNKNOWN];
    default:
      return [];
  }
}

/** Every command that a shell line may run, wherever in the line it sits. */
export function commandsIn(line: string, depth = 0): ShellCommand[] {
  if (/[\0\r]/.test(line)) return [UNKNOWN];
  const commands: ShellCommand[] = [];
  const visit = (node: SyntaxNode): void => {
    commands.push(...effectsOf(node, depth));
    forEachChild(node, visit);
  };
  visit(parse(line));
  return commands;
}
