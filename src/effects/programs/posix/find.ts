import type { Reach } from '../../../call/effect.js';
import { type Arg, literal, mayBeOption, UNKNOWN_ARG } from '../../shell/arg.js';
import { oneOf } from '../../tables.js';
import { anyWords } from '../common.js';
import type { Programs } from '../program.js';
import type { Use } from '../use.js';
import { lists, orHere, plainGlobs, removesIfEmpty, textOf } from './common.js';

const BRANCHES = oneOf('-o -or -not ! , [(] [)]');
const BARE =
  oneOf(`-a -and -print -print0 -ls -prune -quit -depth -empty -true -false -xdev -mount -follow -daystart
  -readable -writable -executable -nouser -nogroup -noleaf --help --version`);
const WITH_VALUE =
  oneOf(`-i?name -i?path -i?wholename -i?regex -i?lname -regextype -x?type -m(?:ax|in)depth -size -perm
  -[acmB](?:time|min) -[ac]?newer -newer[aBcm][aBcmt] -user -group -[ug]id -links -inum -samefile -fstype -printf`);

interface Step {
  name: string;
  values: Arg[];
}

/** There are none if a word is not known, since it may be any action. */
function stepsIn(args: Arg[]): Step[] | undefined {
  const steps: Step[] = [];
  for (let at = 0; at < args.length; ) {
    const name = textOf(args[at++]) ?? '';
    let count = WITH_VALUE.test(name) || /^-f(?:print0?|ls)$/.test(name) ? 1 : name === '-fprintf' ? 2 : 0;
    if (name === '-exec') {
      const rest = args.slice(at);
      count =
        1 + rest.findIndex(({ value }, i) => value === ';' || (value === '+' && rest[i - 1]?.value === '{}'));
      if (rest.slice(0, count).some(({ value }) => value === undefined)) return undefined;
    }
    if (count === 0 && !BARE.test(name) && !BRANCHES.test(name) && name !== '-delete') return undefined;
    steps.push({ name, values: args.slice(at, at + count) });
    at += count;
  }
  return steps.some(({ values }) => values.some(({ splits }) => splits)) ? undefined : steps;
}

/** The value of a test that every file must pass. Only a plain chain of tests has one. */
function required(test: RegExp, steps: Step[]): string | undefined {
  if (steps.some(({ name }) => /^(?:-or?|[,()])$/.test(name))) return undefined;
  const isNegated = (at: number) => /^(?:!|-not)$/.test(steps[at - 1]?.name ?? '');
  return textOf(steps.find(({ name }, at) => test.test(name) && !isNegated(at))?.values[0]);
}

/** The files that come through these steps. A program that is handed a link follows it. */
const reachAfter = (steps: Step[], followsLinks: boolean): Reach => ({
  names: plainGlobs([required(/^-i?name$/, steps)]),
  isPicked: steps.length > 0,
  followsLinks: followsLinks || required(/^-type$/, steps) !== 'f',
});

/** Puts the file in each place that is marked for it. Within a longer word it is not known. */
const filledIn = (words: Arg[], mark: string, file: Arg): Arg[] =>
  words.map((word) => {
    if (word.value === mark) return file;
    if (word.value !== undefined && !word.value.includes(mark)) return word;
    return { start: word.start.split(mark)[0] ?? '', splits: word.splits };
  });

/** `-delete` takes a folder only if it is empty. */
function deletes(use: Use, file: Arg, reach: Reach, tests: Step[]): void {
  if (!reach.followsLinks && required(/^-type$/, tests) === 'd') removesIfEmpty(use, file, reach);
  else use.path('delete', file, reach);
}

function find(use: Use): void {
  const from = use.args.findIndex(({ value }) => !/^-[HLPEsx]$/.test(value ?? ''));
  const words = from < 0 ? [] : use.args.slice(from);
  const end = words.findIndex((arg) => mayBeOption(arg) || /^(?:-|[!(]$)/.test(arg.start));
  const roots = orHere(end < 0 ? words : words.slice(0, end));
  const steps = stepsIn(end < 0 ? [] : words.slice(end));
  for (const root of roots) lists(use, root);
  if (!steps) {
    use.doubt('give it literal words, and only its common tests and actions');
    return;
  }
  const followsLinks = use.args.some(({ value }) => value === '-L' || value === '-follow');
  for (const [at, { name, values }] of steps.entries()) {
    const tests = steps.slice(0, at);
    const reach = reachAfter(tests, followsLinks);
    const found = roots.map((root) => (root.reach ? UNKNOWN_ARG : { ...root, reach }));
    if (/^-f(?:print|ls)/.test(name)) use.path('write', values[0] ?? UNKNOWN_ARG);
    if (name === '-delete') for (const file of found) deletes(use, file, { ...reach, followsLinks }, tests);
    if (name === '-exec')
      for (const file of found) runOn(use, values.slice(0, -1), '{}', file, values.at(-1)?.value === '+');
    const printsAlone = steps.filter((step) => /print|ls$|exec/.test(step.name)).length === 1;
    if (name === '-print0' && printsAlone && found.length === 1) use.output = found[0];
  }
  const [root, other] = roots;
  const printsLines = !steps.some(({ name }) => /print|ls$|exec|delete|ok/.test(name));
  if (printsLines && !other && root && !root.reach && /^[^\s'"\\]+$/.test(root.value ?? '')) {
    const reach = { ...reachAfter(steps, followsLinks), asWords: true };
    use.output = { ...UNKNOWN_ARG, lines: { ...root, reach } };
  }
}

/** Many files are given twice, so that they fill the second operand too, which some programs write. */
function runOn(use: Use, words: Arg[], mark: string | undefined, file: Arg, many: boolean): void {
  const filled = mark === undefined ? [...words, file] : filledIn(words, mark, file);
  use.nested.run(many ? [...filled, file] : filled, { input: undefined });
}

function xargs(use: Use): void {
  const { input } = use.around;
  // Unless the names end in NUL, a blank or a quote in one of them makes other names. Only plain readers may risk that.
  const onlyReads = /^(?:e?grep|wc|cat|head|tail)$/.test(use.operands[0]?.value ?? '');
  const given = use.has('-0 --null') ? input : onlyReads ? input?.lines : undefined;
  const file = given?.reach && !use.has('-a --arg-file -d --delimiter') ? given : UNKNOWN_ARG;
  const marks = use.values('-I');
  const words = use.operands.length > 0 ? use.operands : [literal('echo')];
  const mark = textOf(marks[0]);
  if (marks.length > 0 && (marks.length > 1 || !mark)) use.doubt('give it one literal word after -I');
  // With no input, GNU xargs runs the command all the same.
  if (file.reach && !use.has('-r --no-run-if-empty') && !mark) use.nested.run(words, { input: undefined });
  // GNU xargs drops -I for a later -n or -L.
  if (!mark || use.has('-n -L --max-args')) runOn(use, words, undefined, file, true);
  if (mark) runOn(use, words, mark, { ...file, splits: false }, false);
}

export const FINDERS: Programs = {
  'find gfind': anyWords(find),
  xargs: {
    syntax: 'leading',
    flags: '-0 -r -t -x --no-run-if-empty --null --verbose',
    text: '-d -I -L -n -P -s --delimiter --max-args --max-procs',
    read: '-a --arg-file',
    code: '-i -J --replace --process-slot-var',
    operands: 'text',
    more: xargs,
  },
};

export const FD: Programs = {
  'fd fdfind': {
    flags: `-0 -1 -a -F -g -H -i -I -L -p -s -u --absolute-path --case-sensitive --fixed-strings --follow --full-path --glob
      --hidden --ignore-case --no-ignore --print0 --unrestricted`,
    text: `-c -d -e -E -S -t --changed-before --changed-within --color --exclude --extension --max-depth --max-results
      --min-depth --size --type`,
    code: '-x -X -l --exec --exec-batch --list-details',
    operands: 'text',
    more(use) {
      for (const folder of orHere(use.operands.slice(1))) lists(use, folder);
    },
  },
};
