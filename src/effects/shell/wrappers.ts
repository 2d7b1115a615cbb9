import type { Shell } from '../../call/site.js';
import { lookUp, setOf } from '../tables.js';
import { evaluatesText } from './builtins.js';

export const MAX_WRAPPERS = 8;

/** A word of a command. One that the shell works out at run time has no known value. */
export type ShellWord = string | undefined;

/** What a wrapper goes on to run: a command from its own words, a script, or something that cannot be told. */
type Wrapped =
  | { at: number; words: ShellWord[]; altered?: boolean }
  | { at: number; script: string; shell?: Shell }
  | 'unknown';

interface Syntax {
  /** Options that take the next word as their value. */
  valued?: string;
  flags?: string;
  /** Words between the options and the command. */
  operands?: number;
}

const RUNS_ITS_ARGUMENTS: Record<string, Syntax> = {
  builtin: {},
  busybox: {},
  caffeinate: { valued: '-t -w', flags: '-d -i -m -s -u' },
  chroot: { operands: 1 },
  command: { flags: '-p' },
  doas: { valued: '-u', flags: '-n' },
  env: { valued: '-u --unset -C --chdir', flags: '- -i -0 -v --ignore-environment' },
  exec: { valued: '-a', flags: '-c -l' },
  flock: { valued: '-w -E', flags: '-s -x -n -o', operands: 1 },
  ionice: { valued: '-c -n', flags: '-t' },
  nice: { valued: '-n --adjustment' },
  noglob: {},
  nohup: {},
  setsid: { flags: '-f -w -c' },
  stdbuf: { valued: '-i -o -e' },
  strace: { valued: '-e', flags: '-f -c' },
  sudo: { valued: '-u -g -D -p --user --group', flags: '-E -H -n -S -k -b' },
  taskset: { flags: '-c', operands: 1 },
  time: { valued: '-f', flags: '-p -v' },
  timeout: { valued: '-s -k --signal --kill-after', flags: '-v --foreground --preserve-status', operands: 1 },
  xargs: { valued: '-I -n -P -d -L -s -a -E', flags: '-0 -r -t --null --no-run-if-empty' },
};
const SHELLS: Record<string, Shell> = { sh: 'sh', dash: 'sh', ash: 'sh', bash: 'bash', zsh: 'zsh' };
/** These run text in a language that is not read here, or change what later words mean. */
const OPAQUE = setOf(`
  su watch parallel script ksh mksh fish csh tcsh cmd powershell pwsh wsl start doskey forfiles
  iex invoke-expression icm invoke-command saps start-process ii invoke-item sajb start-job start-threadjob
  sal nal set-alias new-alias ipal import-alias ipmo import-module add-type foreach-object ihy invoke-history
`);
const FIND_ACTION = /^-(?:exec|ok)(?:dir)?$/;

/** A program is the same under any folder, letter case or Windows ending. */
export function programName(word: string): string {
  return (word.split(/[\\/]/).at(-1) ?? word).toLowerCase().replace(/\.(?:exe|cmd|bat|com)$/, '');
}

function afterOptions(program: string, words: ShellWord[], syntax: Syntax): Wrapped[] {
  const valued = syntax.valued?.split(' ') ?? [];
  let at = 1;
  let altered = false;
  for (; at < words.length; at++) {
    const word = words[at];
    if (word === undefined) return ['unknown'];
    if (program === 'command' && /^-[vV]$/.test(word)) return [];
    if (word.includes('=') && !word.startsWith('-') && (program === 'env' || program === 'sudo'))
      altered = true;
    else if (!word.startsWith('-')) break;
    else if (valued.includes(word)) at++;
    else if (!(word === '--' || /^-\d+$/.test(word) || syntax.flags?.split(' ').includes(word))) {
      if (!valued.some((option) => word.startsWith(option.length === 2 ? option : `${option}=`)))
        return ['unknown'];
    }
  }
  at += syntax.operands ?? 0;
  if (words.slice(0, at).includes(undefined) || words[at]?.startsWith('-')) return ['unknown'];
  // With no command, chroot starts a shell that reads its input.
  if (at >= words.length) return program === 'chroot' ? ['unknown'] : [];
  if (program !== 'xargs') return [{ at, words: words.slice(at), altered }];
  // xargs adds words from its input, or with -I puts them anywhere.
  const markers = words
    .slice(0, at)
    .flatMap((word, index) => (word?.startsWith('-I') ? word.slice(2) || words[index + 1] : []));
  if (markers.length > 1) return ['unknown'];
  const [marker] = markers;
  const known = words
    .slice(at)
    .map((word) => (marker !== undefined && word?.includes(marker) ? undefined : word));
  return [{ at, words: [...known, undefined] }];
}

/** Where a shell's plain options end, and whether they make the word there a line to run rather than a file. */
export function shellOperand(words: ShellWord[]): { at: number; isLine: boolean } {
  const at = words.findIndex((word, index) => index > 0 && !/^-[celuxv]+$/.test(word ?? ''));
  return { at, isLine: at > 0 && words.slice(1, at).some((option) => option?.includes('c')) };
}

function shellScript(words: ShellWord[], shell?: Shell): Wrapped[] {
  const { at, isLine } = shellOperand(words);
  const operand = words[at];
  if (operand === undefined || /^[-+]|^\/(?:dev|proc)\//.test(operand)) return ['unknown'];
  return [isLine ? { at, script: operand, shell } : { at, words: words.slice(at) }];
}

function findActions(words: ShellWord[]): Wrapped[] {
  const actions: { at: number; words: ShellWord[] }[] = [];
  let open: ShellWord[] | undefined;
  for (const [index, word] of words.entries()) {
    // Inside an action, it may be the true start of one: the first was then the value of a test.
    if (word === undefined || (open && FIND_ACTION.test(word))) return ['unknown'];
    if (FIND_ACTION.test(word)) {
      open = [];
      actions.push({ at: index + 1, words: open });
    } else if (word === ';' || (word === '+' && words[index - 1] === '{}')) open = undefined;
    else open?.push(word.includes('{}') ? undefined : word);
  }
  return actions;
}

export function wrappedBy(words: ShellWord[]): Wrapped[] {
  const program = programName(words[0] ?? '');
  if (OPAQUE.has(program) || evaluatesText(words)) return ['unknown'];
  if (Object.hasOwn(SHELLS, program)) return shellScript(words, SHELLS[program]);
  if (program === 'source' || program === '.') return shellScript(words);
  if (program === 'find') return findActions(words);
  if (program === 'eval')
    return words.includes(undefined) ? ['unknown'] : [{ at: 1, script: words.slice(1).join(' ') }];
  const syntax = lookUp(RUNS_ITS_ARGUMENTS, program);
  return syntax ? afterOptions(program, words, syntax) : [];
}
