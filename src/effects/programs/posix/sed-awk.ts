import { type Arg, literal } from '../../shell/arg.js';
import { printsEnvironment } from '../common.js';
import type { Programs } from '../program.js';
import type { Use } from '../use.js';
import { readAwkScript } from './awk-script.js';
import { textOf } from './common.js';
import { filesOfSedScript, type NamedFiles } from './sed-script.js';

const UNREAD = 'its script runs a command, or is not plain enough to read; write it more simply';

function touch(use: Use, files: NamedFiles | undefined): void {
  if (!files) use.doubt(UNREAD);
  for (const kind of ['read', 'write'] as const)
    for (const name of files?.[kind] ?? []) use.path(kind, literal(name));
}

function runSedScript(use: Use, pieces: Arg[]): void {
  const texts = pieces.map(textOf);
  touch(use, texts.includes(undefined) ? undefined : filesOfSedScript(texts.join('\n')));
}

function editInPlace(use: Use, file: Arg, suffixes: Arg[]): void {
  use.path('write', file);
  for (const { value } of suffixes.filter((suffix) => suffix.value !== '')) {
    const isPlain = /^[\w.~-]+$/.test(value ?? '') && textOf(file) !== undefined;
    use.path('write', isPlain ? literal(`${file.value}${value}`) : { start: '' });
  }
}

function sed(use: Use): void {
  const inPlace = use.options('-i --in-place');
  const given = use.options('-e --expression');
  const [first, second] = use.operands;
  // On macOS the word after a bare -i is a suffix. GNU sed fails on these suffixes, or changes nothing.
  const mayTakeWord = inPlace.some(({ name, value, position }) => name === '-i' && !value && position === 0);
  const suffix = mayTakeWord && first && /^(?:\.\w+)?$/.test(textOf(first) ?? '?') ? [first] : [];
  const operands = use.operands.slice(suffix.length);
  const files = given.length > 0 ? use.operands.filter(({ value }) => value !== '') : operands.slice(1);
  if (given.length === 0 && first?.value === '' && use.has('-n --quiet --silent'))
    files.push(...operands.slice(0, 1));
  if (given.some(({ position }) => position > suffix.length)) use.doubt('put its options first');
  runSedScript(use, given.length > 0 ? use.values('-e --expression') : operands.slice(0, 1));

  // With any other suffix, macOS takes the next word for the script.
  const misread = mayTakeWord && suffix.length === 0 && given.length === 0 ? textOf(second) : undefined;
  if (misread && (/[;\n]/.test(misread) || filesOfSedScript(misread))) touch(use, filesOfSedScript(misread));

  for (const file of files) {
    use.path('read', file);
    if (inPlace.length > 0) editInPlace(use, file, [...suffix, ...use.values('-i --in-place')]);
  }
}

function awk(use: Use): void {
  const scripts = use.values('-f');
  for (const file of scripts) use.script(file);
  const files = use.operands.slice(scripts.length > 0 ? 0 : 1);
  for (const file of files) if (!/^[A-Za-z_]\w*=/.test(file.start)) use.path('read', file);
  if (scripts.length > 0 || !use.operands[0]) return;
  const text = textOf(use.operands[0]);
  const script = text === undefined ? undefined : readAwkScript(text);
  touch(use, script);
  if (script?.readsEnvironment) printsEnvironment(use);
  // To gawk these names are network connections.
  if ([text, ...files.map(({ value }) => value)].some((word) => /\/inet[46]?\//.test(word ?? '')))
    use.doubt('it may open a connection; name plain files');
}

export const SED_AND_AWK: Programs = {
  'sed gsed': {
    flags: `-E -i* -n -r -s -u -z --debug --in-place --null-data --posix --quiet --regexp-extended --sandbox --separate
      --silent --unbuffered`,
    text: '-e --expression',
    code: '-f --file -I',
    operands: 'text',
    more: sed,
  },
  'awk gawk mawk nawk': {
    syntax: 'leading',
    text: '-F -v',
    read: '-f',
    code: '-e -E -i -l -W --exec --file --include --load --source',
    operands: 'text',
    more: awk,
  },
};
