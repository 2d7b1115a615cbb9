import type { Program, Programs } from '../program.js';
import { textOf, under, wantsOptionsFirst, whole } from './common.js';

const reader = (flags: string, text?: string, code?: string): Program => ({
  flags,
  text,
  code,
  operands: 'read',
});

export const TEXT: Programs = {
  cat: {
    ...reader(
      '-A -b -e -E -n -s -t -T -u -v --number --number-nonblank --show-all --show-ends --show-tabs --squeeze-blank',
    ),
    more(use) {
      if (use.args.length === 0) use.output = use.around.input;
    },
  },
  head: reader('-# -q -v -z --quiet --silent --verbose', '-c -n --bytes --lines'),
  tail: reader(
    '-# -f -F -q -r -v -z --follow --quiet --retry --silent --verbose',
    '-c -n -s --bytes --lines --pid',
  ),
  wc: {
    flags: '-c -l -L -m -w --bytes --chars --lines --max-line-length --words',
    code: '--files0-from',
    operands: 'list',
  },
  nl: reader(
    '-p',
    '-b -d -f -h -i -l -n -s -v -w --body-numbering --number-format --number-separator --number-width',
  ),
  cut: reader(
    '-n -s -w -z --complement --only-delimited',
    '-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter',
  ),
  paste: reader('-s -z --serial', '-d --delimiters'),
  join: reader('-i --header --ignore-case', '-1 -2 -a -e -j -o -t -v'),
  comm: reader('-1 -2 -3 -i -z --check-order --nocheck-order --total'),
  cmp: reader('-b -l -s --quiet --silent --verbose', '-i -n --bytes'),
  tac: reader('-b -r', '-s --separator'),
  rev: reader(''),
  fold: reader('-# -b -s --spaces', '-w --width'),
  fmt: reader('-# -c -s -u', '-w --width'),
  'expand unexpand': reader('-# -a -i', '-t --tabs'),
  column: reader('-e -n -t -x --table', '-c -o -s -N --separator'),
  od: reader('-a -b -c -d -o -v -x -w*', '-A -j -N -t'),
  hexdump: reader('-b -c -C -d -o -v -x', '-e -n -s'),
  strings: {
    ...reader('-# -a', '-e -n -t'),
    more(use) {
      if (use.args.some(({ start, value }) => start.startsWith('@') || value === undefined))
        use.doubt('name its files with literal words, and none with "@"');
    },
  },
  'md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum sum shasum md5': reader(
    '-b -q -r -t -z --binary --tag --text',
    '-a --algorithm',
    // It then reads the files that another file names.
    '-c --check',
  ),
  // On macOS the value of -i is the file to read, so it passes for an operand.
  'base64 base32': { ...reader('-d -D -i --decode --ignore-garbage', '-b -w --wrap'), write: '-o --output' },
  iconv: { ...reader('-c -l -s', '-f -t --from-code --to-code'), write: '-o --output' },
  tr: {
    flags: '-c -C -d -s -t -u --complement --delete --squeeze-repeats',
    syntax: 'leading',
    operands: 'text',
  },
  tee: {
    flags: '-a -i -p --append',
    operands: 'text',
    more(use) {
      for (const file of use.operands)
        use.path('write', file, file.reach, { losesNothing: use.has('-a --append') });
    },
  },
  sort: {
    ...reader(
      `-b -c -C -d -f -g -h -i -m -M -n -r -R -s -u -V -z --check --human-numeric-sort --ignore-case --numeric-sort
      --reverse --stable --unique --version-sort`,
      '-k -S -t --field-separator --key --parallel',
      '--compress-program --files0-from',
    ),
    write: '-o -T --output --temporary-directory',
  },
  shuf: {
    ...reader('-e -r -z --echo --repeat', '-i -n --head-count --input-range'),
    write: '-o --output',
  },
  uniq: {
    flags: '-c -d -i -u -z --count --ignore-case --repeated --unique',
    text: '-f -s -w',
    operands: ['read', 'write'],
    more: wantsOptionsFirst,
  },
  xxd: {
    syntax: 'whole',
    flags: '-a -b -e -i -p -ps -r -u',
    text: '-c -g -l -s',
    operands: ['read', 'write'],
    more: wantsOptionsFirst,
  },
  diff: {
    flags: `-a -b -B -c -d -i -N -p -q -r -s -t -u -w -y -Z --brief --color --context --ignore-all-space --ignore-blank-lines
      --ignore-case --ignore-space-change --minimal --new-file --recursive --side-by-side --strip-trailing-cr
      --suppress-common-lines --text --unified`,
    text: '-C -I -L -U -W -x --exclude --label --width',
    read: '-X --exclude-from',
    code: '-l --paginate',
    operands: 'text',
    more(use) {
      const except = use.values('-x --exclude').flatMap((arg) => textOf(arg)?.match(/^[\w.*-]+$/) ?? []);
      const reach = { followsLinks: true, except };
      // Even with no -r it compares the files that are directly in a folder.
      for (const arg of use.operands)
        use.path(
          'read',
          use.has('-r --recursive') ? under(arg, reach) : whole(use, arg, { followsLinks: true }),
        );
    },
  },
};
