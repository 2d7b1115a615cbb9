import path from 'node:path';
import { temporaryFolder } from '../../../base/surroundings.js';
import { isShare } from '../../paths.js';
import { destinationOf, realProjectFolderOf } from '../../project.js';
import { literal, STAND_IN } from '../../shell/arg.js';
import { anyPaths, anyWords, changesSystem, SYSTEM } from '../common.js';
import type { Programs } from '../program.js';
import type { Use } from '../use.js';
import { listsFolders, removesIfEmpty, SPARES_TEXT, textOf, under } from './common.js';

function changeMode(use: Use): void {
  const modes = use.has('-x -w -r --reference') ? [] : use.operands.slice(0, 1);
  if (modes.some((mode) => !/^(?:0?[0-7]{3}|[-+=,ugoarwxX]+)$/.test(textOf(mode) ?? ''))) changesSystem(use);
  for (const file of use.operands.slice(modes.length))
    use.path('write', file, use.has('-R --recursive') ? under(file).reach : file.reach, SPARES_TEXT);
}

/** An empty folder of the project runs nothing, whatever its name. Git takes one in its own folder for a lock or a state. */
function makeFolders(use: Use): void {
  const { project, site } = use.around.scene;
  for (const arg of use.operands) {
    const written = site.local && !arg.reach ? use.locate(arg) : undefined;
    const folder = written && !isShare(written) && destinationOf(written);
    const isOwn = folder && realProjectFolderOf(project, folder);
    const isCleared = Boolean(isOwn) && !/[\\/]\.git(?:[\\/]|$)/i.test(`${folder}/${arg.start}`);
    use.path('write', arg, arg.reach, { ...SPARES_TEXT, ...(isCleared && { isCleared }) });
  }
}

function makeTemporary(use: Use): void {
  const [template = literal(`tmp.${STAND_IN.value}`), ...rest] = use.operands;
  const folder =
    use.values('-p --tmpdir').at(-1) ?? literal(use.around.scene.site.local ? temporaryFolder() : '/tmp');
  const isInFolder = use.operands.length === 0 || use.has('-t -p --tmpdir');
  const parts = [...(isInFolder ? [folder] : []), template].map(textOf);
  const suffix = use.values('--suffix').slice(-1).map(textOf);
  // With -t, a TMPDIR that is set overrules the folder that is named.
  const isKnown =
    rest.length === 0 && !(use.has('-t') && use.has('-p --tmpdir')) && [...parts, ...suffix].every(Boolean);
  use.output = isKnown ? { ...literal(parts.join('/') + suffix.join('')), mayFail: true } : { start: '' };
  use.path('write', use.output);
}

const printsPart = (part: (file: string) => string) => (use: Use) => {
  const file = textOf(use.args[0]);
  if (use.args.length === 1 && file && /^[^-].*[^/]$/.test(file) && !file.includes('//'))
    use.output = literal(part(file));
};

export const FILES: Programs = {
  ls: {
    flags: `-1 -@ -a -A -b -B -c -C -d -e -f -F -g -G -h -H -i -k -l -L -m -n -N -o -O -p -q -Q -r -R -s -S -t -T -u -U -v -x -X
      --all --almost-all --classify --color --directory --full-time --group-directories-first --human-readable --inode
      --recursive --reverse --size --sort --time --time-style --ignore --hide --format`,
    operands: 'text',
    more: listsFolders,
  },
  tree: {
    syntax: 'whole',
    flags: '-a -d -f -F -h -i -p -s -C -D -J -n -r -t --dirsfirst --du --gitignore --noreport --prune',
    text: '-L -I -P --charset --filelimit',
    write: '-o',
    code: '-R',
    operands: 'text',
    more: listsFolders,
  },
  du: {
    flags:
      '-a -A -b -c -g -h -H -k -L -m -s -S -x --all --apparent-size --human-readable --summarize --total',
    text: '-d -B -t --max-depth --exclude --threshold',
    code: '--files0-from',
    operands: 'text',
    more: listsFolders,
  },
  df: { flags: '-a -g -h -H -i -k -l -m -P -T --human-readable --output --total', operands: 'list' },
  // The format after macOS's -f passes for one more file.
  stat: {
    flags: '-f -l -L -r -s -t -x --dereference --terse',
    text: '-c --format --printf',
    operands: 'list',
  },
  file: {
    flags: '-b -h -i -I -k -L --brief --dereference --mime --mime-encoding --mime-type',
    code: '-f --files-from -C --compile -m --magic-file -z -Z --uncompress',
    operands: 'read',
  },
  'realpath readlink': {
    flags: '-e -f -m -n -q -s --canonicalize --no-symlinks',
    text: '--relative-to --relative-base',
    operands: 'list',
  },
  basename: anyWords(printsPart(path.posix.basename)),
  dirname: anyWords(printsPart(path.posix.dirname)),
  mkdir: { flags: '-p -v --parents --verbose', text: '-m --mode', operands: 'text', more: makeFolders },
  mkfifo: { text: '-m --mode', operands: 'write' },
  touch: {
    flags: '-a -c -h -m --no-create',
    text: '-d -t --date',
    read: '-r --reference',
    operands: 'touch',
  },
  truncate: { flags: '-c --no-create', text: '-s --size', read: '-r --reference', operands: 'write' },
  mktemp: {
    flags: '-d -q -t -u --directory --dry-run --quiet --tmpdir',
    text: '-p --suffix',
    operands: 'text',
    more: makeTemporary,
  },
  chmod: {
    flags: '-c -f -R -v -r -w -x --changes --recursive --verbose',
    read: '--reference',
    operands: 'text',
    more: changeMode,
  },
  'chown chgrp chattr chflags setfacl mknod': SYSTEM,
  rm: {
    flags: '-d -f -i -I -r -R -v --dir --force --recursive --verbose',
    operands: 'text',
    more(use) {
      for (const arg of use.operands) use.path('delete', use.has('-r -R --recursive') ? under(arg) : arg);
    },
  },
  unlink: { operands: 'delete' },
  rmdir: {
    flags: '-v --verbose --ignore-fail-on-non-empty',
    code: '-p --parents',
    operands: 'text',
    more(use) {
      for (const folder of use.operands) removesIfEmpty(use, folder);
    },
  },
  'shred srm': anyPaths((use) => use.discard('the files that it overwrites')),
};
