import { type Arg, literal, mayBeOption } from '../shell/arg.js';
import { namesIn } from '../tables.js';
import type { ProgramTable } from './table.js';

type Program = ProgramTable<never>;

const KINDS = ['flags', 'text', 'read', 'write', 'folder', 'code'] as const;

export interface Option {
  name: string;
  kind: (typeof KINDS)[number] | 'unknown';
  value?: Arg;
  /** How many operands came before it. */
  position: number;
}

export interface Invocation {
  options: Option[];
  operands: Arg[];
  /** How many operands came before `--`, if that is there. */
  dashesAt?: number;
  /** A word that is not known may be an option. */
  unsure: boolean;
}

const tables = new WeakMap<Program, Map<string, Option['kind']>>();

function kindsOf(program: Program): Map<string, Option['kind']> {
  const table =
    tables.get(program) ??
    new Map(KINDS.flatMap((kind) => namesIn(program[kind]).map((name) => [name, kind] as const)));
  tables.set(program, table);
  return table;
}

/** An option that is not listed may shorten, undo or hold one that is, as in `--forc`, `--no-dry-run` and `-lf`. */
export function mayHideListed(name: string, program: Program): boolean {
  const kinds = kindsOf(program);
  if (name.startsWith('--'))
    return [...kinds.keys()].some((listed) => listed.startsWith(name) || listed === name.replace('no-', ''));
  return program.syntax !== 'whole' && [...name.slice(2)].some((letter) => kinds.has(`-${letter}`));
}

const after = (arg: Arg, length: number): Arg =>
  arg.value === undefined
    ? { ...arg, start: arg.start.slice(length) }
    : { ...arg, ...literal(arg.value.slice(length)) };
const takesValue = (kind: Option['kind']) => kind !== 'flags' && kind !== 'unknown' && kind !== 'code';

type Found = Omit<Option, 'position'>;

/** The options in one word. There are none if the part of it that is known does not say. */
function optionsIn(arg: Arg, program: Program): Found[] | undefined {
  const kinds = kindsOf(program);
  const word = arg.start;
  if (word.startsWith('--') || program.syntax === 'whole') {
    const [written = ''] = word.split('=');
    if (written === word && arg.value === undefined) return undefined;
    const name = program.syntax === 'whole' && !kinds.has(written) ? written.replace(/^--/, '-') : written;
    const value = written === word ? undefined : after(arg, written.length + 1);
    const isShortened = () =>
      program.abbreviates && [...kinds.keys()].some((whole) => whole.startsWith(name));
    return [{ name, kind: kinds.get(name) ?? (isShortened() ? 'code' : 'unknown'), value }];
  }
  if (arg.value && kinds.has(word)) return [{ name: word, kind: kinds.get(word) ?? 'unknown' }];
  if (/^-\d+$/.test(arg.value ?? '') && kinds.has('-#'))
    return [{ name: '-#', kind: 'flags', value: after(arg, 1) }];
  const found: Found[] = [];
  for (let at = 1; at < word.length; at++) {
    const name = `-${word[at]}`;
    const kind = kinds.get(name) ?? kinds.get(`${name}*`) ?? 'unknown';
    if (kind === 'unknown') return arg.value ? [...found, { name: `-${word.slice(at)}`, kind }] : undefined;
    if (kind === 'flags' && kinds.has(name)) found.push({ name, kind });
    else if (at + 1 < word.length) return [...found, { name, kind, value: after(arg, at + 1) }];
    else return arg.value ? [...found, { name, kind }] : undefined;
  }
  return arg.value ? found : undefined;
}

/** Sorts a command's words into options and operands, as getopt would. */
export function readOptions(args: Arg[], program: Program): Invocation {
  const invocation: Invocation = { options: [], operands: [], unsure: false };
  const { options, operands } = invocation;
  let ended = program.syntax === 'none';
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as Arg;
    if (!ended && arg.value === '--') {
      [ended, invocation.dashesAt] = [true, operands.length];
      continue;
    }
    const isOption = !ended && (mayBeOption(arg) || /^-./s.test(arg.value ?? ''));
    const found = isOption && !arg.splits && arg.start !== '' ? optionsIn(arg, program) : undefined;
    if (!found) {
      invocation.unsure ||= isOption;
      operands.push(arg);
      ended ||= program.syntax === 'leading' || program.commands !== undefined;
    }
    for (const option of found ?? []) {
      const next = args[at + 1];
      if (takesValue(option.kind)) option.value ??= args[++at] ?? literal('');
      // It may be the option's value, so it is part of what is not known.
      else if (option.kind === 'unknown' && !option.value && !next?.start.startsWith('-'))
        option.value = next && { ...next, splits: false };
      invocation.unsure ||= option.value?.splits === true;
      options.push({ ...option, position: operands.length });
    }
  }
  return invocation;
}
