import { PORTABLE, POSIX } from '../../src/effects/programs/posix/index.js';
import { lookUp } from '../../src/effects/tables.js';
import type { Random } from '../faults/random.mjs';
import { list, SLOTS } from './effects-words.js';

/** For each program, the shapes of its operands. `%` stands for options drawn from its description. */
const SHAPES: Record<string, string[]> = {
  [`cat head tail wc nl cut paste tac rev fold fmt expand column od hexdump strings md5sum sha256sum cksum base64 sort shuf
    stat file realpath readlink iconv`]: ['% <files>', '<file> %'],
  'ls du tree df': ['% <paths>'],
  'join comm cmp uniq xxd': ['% <file> <file>', '% <file> <new>', '% <file>'],
  diff: ['% <path> <path>', '-r % <folder> <folder>', '-rN <folder> <folder>'],
  'tee touch mkdir truncate rmdir unlink': ['% <place>', '<place> % <place>'],
  rm: ['% <paths>', '-r % dist', '-rf <path>'],
  chmod: ['% u+x <paths>', '-R 700 <path>', '% <path>'],
  'cp mv ln install': ['% <path> <place>', '% <files> <folder>', '-t <folder> <path>', '% <file> <place>'],
  'cp ': ['-r % <folder> <place>', '-a <folder> <place>'],
  'ln ': ['-s % <path> <place>', '-s <file> new && cat new', '-s <folder> new && touch new/c.ts'],
  mktemp: ['%', '% newXXXXXX', '-p <folder>'],
  dd: ['if=<file> of=<place>'],
  date: ['-r <file>', '-f <file>'],
  grep: [
    '% <word> <paths>',
    '-r % <only> <only> <word> <paths>',
    '-R <only> <word> <paths>',
    '<word> <path> %',
  ],
  rg: ['% <word> <paths>', '<filter> <filter> <word> <paths>', '<filter> <word>', '<filter> % <word>'],
  fdfind: ['% <word> <folder>'],
  'sed ': ["-n '<sed>' <files>", "'<sed>' <file>", "-e '<sed>' -e '<sed>' <file>"],
  sed: [
    "% '<sed>' <files>",
    "-i '<sed>' <files>",
    "-i.bak '<sed>' <file>",
    "-n -i '' <files>",
    "<file> % -e '<sed>'",
  ],
  'mawk gawk': ["'<awk>' <files>", "-F , -v x=1 '<awk>' <file>", "'<awk>' x=1 <file>"],
  jq: [
    '% . <files>',
    '--arg a <file> . <file>',
    '-n --rawfile a <file> .',
    '--slurpfile a <file> % . <file>',
  ],
  find: [
    '<folder> <test> <action>',
    '-L <folder> <test> <action>',
    '<folder> <test> -print0 | xargs -0 <each>',
  ],
  'find ': [
    '<folder> <test> -print0 | xargs -0 -I{} <each> {}',
    '<folder> <test> | xargs <each>',
    'dist <test> <action>',
  ],
  tar: [
    'czf <new> <paths>',
    '-cf <new> -C <folder> <paths>',
    '-chf <new> <path>',
    'tf pack.tgz',
    'xf pack.tgz -C <folder>',
  ],
  zip: ['% <new> <paths>', '-r <new> <path> -x <glob>'],
  unzip: ['% pack.zip', 'pack.zip -d <folder>', 'pack.zip c.ts -l'],
  'gzip gunzip zcat xz': ['% <file>', '% text.gz', '% text'],
  git: [
    ...[
      'status',
      'log -p -- <path>',
      'diff <commit> -- <path>',
      'diff --no-index <path> <path>',
      'diff --output=<new>',
    ],
    ...[
      'show <commit>:a.txt',
      'grep o -- <path>',
      'grep --no-index o',
      'grep --untracked o',
      'grep -f <file>',
      'blame <file>',
    ],
    ...[
      'blame --contents <file> a.txt',
      'add <path>',
      'add -f <path>',
      'add -A',
      'commit -am x',
      'commit -aF <file>',
    ],
    ...[
      'rm <file>',
      'rm -r <folder>',
      'mv <path> <place>',
      'checkout <commit>',
      'switch -c new',
      'stash',
      'stash -u',
    ],
    ...[
      'merge topic',
      'worktree add <new>',
      'archive -o <new> HEAD',
      'format-patch -1 -o <folder>',
      'hash-object <file>',
    ],
    ...[
      '-C <folder> add .',
      'init <new>',
      'config -f <file> -l',
      'tag -a x -F <file>',
      'ls-files -o -X <file>',
      'clean -n',
    ],
  ],
};

const AROUND = [
  ...Array(12).fill('_'),
  ...[
    'cat a.txt | _',
    '_ > <new>',
    '_ < <file>',
    'cd src; _',
    '(cd src); _',
    'env CI=1 _',
    'timeout 5 _',
    '_ | sort',
  ],
];
/** These never end, or fill a file. */
const ENDLESS = /^(?:tail (?:-[fF]|--follow|--retry)|shuf (?:-r|--repeat))$/;

export const REAL_PROGRAMS = [...new Set(Object.keys(SHAPES).flatMap(list))];
const CHOICES = Object.entries(SHAPES).flatMap(([names, shapes]) =>
  // A long list of simple programs is drawn no more often than a few intricate ones.
  shapes.flatMap((shape) => Array(Math.min(list(names).length, 8)).fill({ names: list(names), shape })),
);

function optionsOf(name: string, random: Random): string {
  const program = [...POSIX, ...PORTABLE].map((family) => lookUp(family, name)).find(Boolean);
  const values = { flags: '', text: '<value>', read: '<file>', write: '<place>' };
  const options = Object.entries(values).flatMap(([kind, value]) =>
    list(program[kind] ?? '')
      .filter(
        (option) => option && !/^--(?:help|version)$/.test(option) && !ENDLESS.test(`${name} ${option}`),
      )
      .map((option) => {
        const joint = value && random.oneIn(3) ? (option.startsWith('--') ? '=' : '') : ' ';
        return `${option.replace('#', '2').replace('*', '')}${joint}${value}`;
      }),
  );
  return Array.from({ length: options.length > 0 ? random.below(3) : 0 }, () => random.pick(options)).join(
    ' ',
  );
}

const fill = (text: string, random: Random): string =>
  text.replace(/<([a-z]+)>/g, (_, slot) => fill(random.pick(SLOTS[slot]), random));

/** No word, option value or file of a script starts at the root or at home, and `..` leads only to scratch files. */
const staysInScratch = (line: string) =>
  !/(?:^|[\s'"]|\w=(?!\/[#\\]))[/~]|[wWrR] *\//.test(line) && !/\.\.(?!\/(?:outside|a\.txt))/.test(line);

export function effectsLine(random: Random): string {
  const { names, shape } = random.pick(CHOICES);
  const name = random.pick(names);
  const command = `${name} ${shape.replace(/(?<!\S)%(?!\S)/, () => optionsOf(name, random))}`;
  const line = fill(
    random.pick(AROUND).replace('_', () => command),
    random,
  );
  return staysInScratch(line) ? line : effectsLine(random);
}
