// What a hard reset, a clean or the removal of a work tree would lose, as things stand.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { plural } from '../../../../base/text/visible.js';
import { isBuildOutput } from '../../../looks/losses.js';
import { type Arg, literal } from '../../../shell/arg.js';
import type { Use } from '../../use.js';
import { changedFiles } from './paths.js';
import { commitOf, ignoredWork, inWords } from './rewrites.js';
import { currentBranch, isAsNow, operandsOf, optionsOf } from './state.js';

/** Says what a hard reset loses: changes, commits, or as things stand neither. */
export function resetsHard(use: Use, revision = literal('HEAD')): void {
  use.look(async (use, ground) => {
    const commit = await commitOf(use, ground, revision);
    const says = async () => {
      if (!commit || !isAsNow(use, ground))
        return revision.value === 'HEAD'
          ? undefined
          : 'discards any uncommitted changes, and may drop commits';
      const dropped = Number(await ground.git(use.folder, 'rev-list', '--count', `${commit}..HEAD`));
      const isDirty = (await changedFiles(use, ground)).length > 0;
      const drops =
        dropped > 0 &&
        `drops ${plural(dropped, 'commit')} from ${(await currentBranch(use, ground)) ?? 'HEAD'}`;
      if (isDirty) return drops ? `discards uncommitted changes and ${drops}` : undefined;
      return drops || 'resets the work tree, which has no uncommitted changes now';
    };
    use.discard('uncommitted changes', await says());
  });
}

/** Git is asked which files it would clean away. */
export function cleans(use: Use): void {
  use.look(async (use, ground) => {
    const [options, operands] = [optionsOf(use, /^-[qi]$|quiet/), operandsOf(use)];
    const output =
      options && operands && isAsNow(use, ground)
        ? await ground.git(use.folder, 'clean', '-n', ...options, ...operands)
        : undefined;
    const names = [...(output ?? '').matchAll(/^Would remove (.*)/gm)].map(([, name = '']) => name);
    const says =
      names.length > 0
        ? `deletes ${inWords(names)}, which git does not track`
        : 'deletes untracked files, of which there are none now';
    use.discard('untracked files', output === undefined ? undefined : says);
  });
}

/** With no force, git removes a work tree only if all in it is committed or ignored. */
export function removesTree(use: Use, tree: Arg): void {
  const isForced = use.has('-f --force');
  use.path('delete', tree, tree.reach, { losesNothing: !isForced });
  if (isForced) use.discardUnlessDisposable(tree);
  use.look(async (use, ground) => {
    // Git also takes the last names of a work tree's path for the whole.
    const named = use.locate(tree);
    const listed =
      use.around.scene.project?.folders.filter((folder) => folder.endsWith(path.sep + tree.value)) ?? [];
    for (const top of [named ?? [], listed]
      .flat()
      .filter((folder) => existsSync(path.join(folder, '.git')))) {
      const lost: string[] = [];
      for (const name of await ignoredWork(top, ground))
        if (lost.length > 3 || !(await isBuildOutput(path.join(top, name), ground, use.around.scene)))
          lost.push(name);
      if (lost.length > 0) use.discard(`the ignored files ${inWords(lost)} in ${tree.value}`);
    }
    if (ground.earlier.some(({ movesTo }) => movesTo !== undefined))
      use.discard(`whatever the line has moved in ${tree.value}`);
  });
}
