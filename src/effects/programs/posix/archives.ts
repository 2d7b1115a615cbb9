import { isDisposable } from '../../project.js';
import { type Arg, literal } from '../../shell/arg.js';
import { anyWords } from '../common.js';
import type { Program, Programs } from '../program.js';
import type { Use } from '../use.js';
import { HERE, textOf, under } from './common.js';

/** The names in an archive are not known, and may be those of hooks or secrets. */
function unpackInto(use: Use, folder: Arg): void {
  const { site, project } = use.around.scene;
  use.path('write', under(folder));
  if (!site.local || !isDisposable(use.locate(folder) ?? '/', project))
    use.doubt('the files that it writes are not known; unpack it into a new temporary folder');
}

function tar(use: Use): void {
  const adds = use.has('-c -r -u --create --append --update');
  for (const archive of use.values('-f --file')) {
    if (archive.value?.includes(':')) use.doubt('an archive with ":" in its name is on another machine');
    if (archive.value !== '-') use.path(adds ? 'write' : 'read', archive);
  }
  const [folder, ...moreFolders] = use.options('-C --directory');
  if (moreFolders.length > 0 || folder?.position) use.doubt('give it one -C, before the files');
  if (use.operands.some(({ start }) => start.startsWith('@'))) use.doubt('name no file with "@"');
  if (folder?.value) use.folder = folder.value.reach ? undefined : use.locate(folder.value);
  if (use.has('-x --extract') && !use.has('-O --to-stdout')) unpackInto(use, HERE);
  const followsLinks = use.has('-h --dereference');
  if (adds) for (const file of use.operands) use.path('read', under(file, { followsLinks }));
}

const TAR: Program = {
  abbreviates: true,
  flags: `-a -c -h -j -J -k -m -O -p -r -t -u -v -x -z --append --bzip2 --create --dereference --exclude-vcs --extract --gzip
    --help --list --no-same-owner --to-stdout --update --verbose --version --wildcards --xz --zstd`,
  text: '-C -f --directory --exclude --file --strip-components',
  code: `-F -I -P -T --absolute-names --checkpoint-action --files-from --info-script --new-volume-script --remove-files
    --rmt-command --rsh-command --to-command --transform --use-compress-program`,
  operands: 'text',
  more: tar,
};

/** In `tar czf a.tgz src` each letter is an option, and their values follow in order. */
function spellOutTar(use: Use): void {
  const rest = [...use.args];
  const letters = /^[a-z]+$/i.test(textOf(rest[0]) ?? '') ? [...(rest.shift()?.start ?? '')] : [];
  const options = letters.flatMap((letter) => [
    literal(`-${letter}`),
    ...rest.splice(0, /[fC]/.test(letter) ? 1 : 0),
  ]);
  if (letters.some((letter) => !/[acChfjJkmOprtuvxz]/.test(letter)))
    use.doubt('write its options with dashes');
  use.nested.continueAs(TAR, [...options, ...rest]);
}

function zip(use: Use): void {
  const last = use.invocation.options.at(-1);
  const skipsRest =
    last?.name === '-x' && last.position > 0 && !use.operands.some(({ start }) => start === '@');
  const [archive, ...files] = use.operands.slice(0, skipsRest ? last.position : undefined);
  if (!archive) return;
  if (
    use.options('-x').some(({ position }) => position === 0) ||
    files.some(({ start }) => /[*?[]/.test(start))
  )
    use.doubt('name the archive, and then its files, with no patterns');
  use.path(
    'write',
    /^[^.]+$/.test(archive.value?.split('/').at(-1) ?? '') ? literal(`${archive.value}.zip`) : archive,
  );
  for (const file of files) use.path('read', under(file, { followsLinks: true }));
}

function unzip(use: Use): void {
  const [archive] = use.operands;
  if (!archive) return;
  if (/[*?[]/.test(archive.start)) use.doubt('name the archive with no pattern');
  use.path('read', archive);
  // After the archive's name these would be the names of files in it.
  if (use.options('-c -l -p -t -v -Z').some(({ position }) => position === 0)) return;
  const folders = use.values('-d');
  for (const folder of folders.length > 0 ? folders : [HERE]) unpackInto(use, folder);
}

function compressor(suffix: string, always?: '-d' | '-c'): Program {
  return {
    flags:
      '-1 -2 -3 -4 -5 -6 -7 -8 -9 -c -d -f -k -q -t -v --best --decompress --fast --force --keep --stdout --test',
    code: '-r -N -S --files --name --recursive --suffix',
    operands: 'read',
    more(use) {
      const unpacks = always !== undefined || use.has('-d -t --decompress --test');
      for (const file of use.operands.filter(({ value }) => value !== '-')) {
        const name = textOf(file) ?? '';
        if (!name || (unpacks && !name.endsWith(suffix)))
          use.doubt(`name its files in full, as in a${suffix}`);
        else if (always !== '-c' && !use.has('-c -t --stdout --test')) {
          use.path('write', literal(unpacks ? name.slice(0, -suffix.length) : name + suffix));
          if (!use.has('-k --keep')) use.path('delete', file);
        }
      }
    },
  };
}

export const ARCHIVES: Programs = {
  'tar gtar bsdtar': anyWords(spellOutTar),
  zip: {
    syntax: 'whole',
    flags: '-0 -1 -9 -j -q -qr -r -r9 -rq -x -X -y',
    code: '-@ -m -R -T -TT -unzip-command',
    operands: 'text',
    more: zip,
  },
  unzip: { flags: '-1 -c -j -l -n -o -p -q -t -v -Z', text: '-d', code: '-:', operands: 'text', more: unzip },
  zipinfo: { flags: '-1 -l -t', operands: ['read', 'text'] },
  gzip: compressor('.gz'),
  gunzip: compressor('.gz', '-d'),
  'zcat gzcat': compressor('.gz', '-c'),
  bzip2: compressor('.bz2'),
  bunzip2: compressor('.bz2', '-d'),
  bzcat: compressor('.bz2', '-c'),
  xz: compressor('.xz'),
  unxz: compressor('.xz', '-d'),
  xzcat: compressor('.xz', '-c'),
};
