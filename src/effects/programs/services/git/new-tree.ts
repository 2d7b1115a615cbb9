import { lstatSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { isShare } from '../../../paths.js';
import { destinationOf, isInWorkTree, orNothing } from '../../../project.js';
import { type Arg, exactly, literal } from '../../../shell/arg.js';
import type { Use } from '../../use.js';
import { ownTree } from './paths.js';
import { fillsFolder } from './rewrites.js';

/** Programs look for settings and code in hidden folders and in these, and below them. */
const HOLDS_SETTINGS =
  /^(?:\..*|etc|usr|Library|AppData|node_modules|site-packages|plugins|(?:Windows)?PowerShell)$/i;
/** A new folder of such a name may be searched for programs or packages. */
const SEARCHED = /^(?:s?bin|lib\d*|opt|go|vendor|Applications|__pycache__)$/i;
/** A folder that gathers work trees, such as `app-worktrees`. */
const GATHERS_TREES = /(?:^|[-_.])(?:(?:work-?)?trees?|wt)$/i;

const isLink = (file: string) => orNothing(() => lstatSync(file))?.isSymbolicLink();

function isNewOrEmpty(folder: string): boolean {
  const stats = orNothing(() => lstatSync(folder));
  return !stats || (stats.isDirectory() && orNothing(() => readdirSync(folder))?.length === 0);
}

function isFreeBesideProject(use: Use, written: string): boolean {
  const { site, project } = use.around.scene;
  if (!site.local || !project || !ownTree(use) || isShare(written)) return false;
  const folder = destinationOf(written);
  const parent = path.dirname(folder);
  const isGathered = GATHERS_TREES.test(path.basename(parent)) && !isLink(parent);
  const around = isGathered ? [parent, path.dirname(parent)] : [parent];
  return (
    folder === destinationOf(path.resolve(written)) &&
    [project.root, project.main].some((tree) => around.includes(path.dirname(destinationOf(tree)))) &&
    !folder.split(path.sep).some((name) => HOLDS_SETTINGS.test(name)) &&
    !SEARCHED.test(path.basename(folder)) &&
    !isInWorkTree(parent) &&
    isNewOrEmpty(folder)
  );
}

/** A work tree is part of the project once it is there, so making one in a free place beside it is too. */
export function addsTree(use: Use, tree: Arg, revision = literal(path.basename(tree.start))): void {
  const written = exactly(tree) && use.locate(tree);
  const joinsProject = written && isFreeBesideProject(use, written) ? true : undefined;
  use.path('write', tree, tree.reach, { joinsProject, checksOut: true });
  fillsFolder(use, tree, revision);
}
