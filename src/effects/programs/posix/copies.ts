import path from 'node:path';
import { isDisposable } from '../../project.js';
import { type Arg, literal } from '../../shell/arg.js';
import { changesSystem } from '../common.js';
import type { Programs } from '../program.js';
import type { Use } from '../use.js';
import { HERE, textOf, under, whole } from './common.js';

const INTO = '-t --target-directory';

function sourcesAndTarget(use: Use): [Arg[], Arg] {
  // What `find` found lands under its own name alone, which a reach cannot say.
  if (use.args.some(({ reach }) => reach)) use.doubt('name its files with literal words');
  const folder = use.values(INTO).at(-1);
  if (folder) return [use.operands, folder];
  return use.operands.length > 1
    ? [use.operands.slice(0, -1), use.operands.at(-1) ?? HERE]
    : [use.operands, HERE];
}

/** Writes each path that a source may land on. The target may be a folder, or become one earlier in the line. */
export function land(use: Use, source: Arg, target: Arg): void {
  const [name, folder] = [source.value, textOf(target)];
  if (name === undefined || folder === undefined) {
    use.path('write', { start: '' });
    return;
  }
  const reach = source.reach && { from: use.locate(source), followsLinks: source.reach.followsLinks };
  use.path('write', literal(folder), reach);
  if (folder !== '/dev/null')
    use.path('write', literal(`${folder}/${path.basename(name)}`), reach, { ifFolder: use.locate(target) });
}

function copy(use: Use): void {
  const [sources, target] = sourcesAndTarget(use);
  // macOS follows links under -r.
  const reach = { followsLinks: use.has('-r -L --dereference') };
  for (const arg of sources) {
    const source = use.has('-r -R -a --recursive --archive') ? under(arg, reach) : arg;
    use.path('read', source);
    land(use, source, target);
  }
}

function move(use: Use): void {
  const [sources, target] = sourcesAndTarget(use);
  const isScratch = (arg: Arg) => isDisposable(use.locate(arg) ?? '/', use.around.scene.project);
  for (const arg of sources) {
    const source = whole(use, arg);
    // Under its new name a secret would no longer be known for one.
    use.path('read', source);
    use.path('delete', arg, source.reach, { movesTo: use.locate(target) });
    land(use, source, target);
    if (source.reach && isScratch(target))
      use.discardUnlessDisposable(
        arg,
        `moves ${arg.value} into a scratch place, which may be cleared unasked`,
      );
  }
}

/** Whatever later reads or writes the link does so to the file behind it, so that file counts as both. */
function link(use: Use): void {
  const [sources, target] = sourcesAndTarget(use);
  for (const source of sources) {
    land(use, source, target);
    const { value } = source;
    const isRelative =
      use.has('-s --symbolic') && !use.has('-r --relative') && value && !path.isAbsolute(value);
    const folders = [path.dirname(target.start), target.start];
    const ends = isRelative ? folders.map((folder) => literal(`${folder}/${value}`)) : [source];
    for (const end of ends.map((one) => whole(use, one)))
      for (const kind of ['read', 'write'] as const) use.path(kind, end, end.reach, { losesNothing: true });
  }
}

const SHARED = '-f -i -n -T -v --force --interactive --no-target-directory --verbose';

export const COPIES: Programs = {
  cp: {
    flags: `${SHARED} -a -c -H -L -p -P -r -R -u -X --archive --dereference --no-clobber --no-dereference --preserve
      --recursive --reflink --update`,
    text: INTO,
    code: '-b -l -s -S --backup --link --parents --suffix --symbolic-link',
    operands: 'text',
    more: copy,
  },
  mv: { flags: `${SHARED} -u --no-clobber --update`, text: INTO, operands: 'text', more: move },
  ln: {
    flags: `${SHARED} -h -r -s --no-dereference --relative --symbolic`,
    text: INTO,
    operands: 'text',
    more: link,
  },
  install: {
    flags: '-c -C -d -D -p -v',
    text: '-m --mode',
    code: '-s --strip --strip-program',
    operands: 'text',
    more(use) {
      if (use.values('-m --mode').some(({ value }) => !/^0?[0-7]{3}$/.test(value ?? ''))) changesSystem(use);
      if (use.has('-d')) for (const folder of use.operands) use.path('write', folder);
      else copy(use);
    },
  },
};
