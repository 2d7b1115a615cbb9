import { readdirSync } from 'node:fs';
import path from 'node:path';
import { plural } from '../../base/text/visible.js';
import { type Effect, type Ground, isSameCommand, type Scene } from '../../call/effect.js';
import { footprintOf } from '../footprint/roots.js';
import type { Unkept } from '../footprint/survey.js';
import { isShare } from '../paths.js';
import {
  destinationOf,
  entryAt,
  isAlwaysMade,
  isDisposable,
  isNamedAsOutput,
  isWithin,
  orNothing,
  realProjectFolderOf,
  workTreeOf,
} from '../project.js';
import { hasSecretName } from '../secrets/names.js';
import { PLACEHOLDER } from '../tracked.js';
import { entriesIn, orUnseen } from './git.js';

const PACKAGES = /(?:^|[\\/])(?:node_modules|\.venv|\.tox)(?:[\\/]|$)/;

type Changing = Effect & { target: string };

const replaces = (effect: Effect): effect is Changing =>
  (effect.kind === 'write' || effect.kind === 'delete') &&
  effect.target !== undefined &&
  !(effect.sparesText || effect.losesNothing || isShare(effect.target));

/** Whether git ignores all that is at a path. */
async function isIgnored(file: string, tree: string, { git }: Ground): Promise<boolean> {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const others = await git(tree, ...listing, '--', `:(literal)${file}`).catch(orUnseen);
  return others !== undefined && entriesIn(others).every((name) => PLACEHOLDER.test(name));
}

/** It has the name of build output or is a program, and git ignores it. Outside git, only the surest signs count. */
export async function isBuildOutput(written: string, ground: Ground, { project }: Scene): Promise<boolean> {
  const file = destinationOf(written);
  const tree = workTreeOf(path.dirname(file));
  const below = tree ? path.relative(tree, file) : file;
  if (isAlwaysMade(below)) return true;
  const stats = entryAt(file);
  const isProgram =
    Boolean(stats?.isFile() && stats.mode & 0o100) && /^(?:\.exe|\.test)?$/.test(path.extname(file));
  if (!tree) return isProgram && isDisposable(file, project);
  return stats !== undefined && (isProgram || isNamedAsOutput(below)) && isIgnored(file, tree, ground);
}

/** Whether it deletes only installed packages of the project's. What lies in a package is not the user's, whatever its name. */
function deletesPackages(
  { kind, target, written = target, reach, movesTo }: Changing,
  { project }: Scene,
): boolean {
  if (kind !== 'delete' || !reach || reach.followsLinks || movesTo) return false;
  const folder = destinationOf(written);
  const tree = realProjectFolderOf(project, folder);
  if (!tree || folder !== destinationOf(target) || !PACKAGES.test(path.relative(tree, folder))) return false;
  // A person may have put a file at the top.
  const top = PACKAGES.test(path.basename(folder))
    ? orNothing(() => readdirSync(folder, { withFileTypes: true }))
    : [];
  return top?.every((entry) => !entry.isFile() || !hasSecretName(entry.name)) ?? false;
}

/** A move loses nothing, unless it is into scratch, or the same line may go on to remove what was moved. */
function isSafeMove(move: Changing, all: Changing[], { project }: Scene): boolean {
  const { movesTo } = move;
  const isAlone = all.every((other) => isSameCommand(other, move));
  return movesTo !== undefined && !isDisposable(path.join(movesTo, 'a'), project) && isAlone;
}

function lossOf([first, ...rest]: Unkept[], effects: Changing[], { project }: Scene): Effect[] {
  if (!first) return [];
  const { command, source, script } =
    effects.find(({ target }) => isWithin(destinationOf(target), first.path)) ?? effects[0] ?? {};
  const root = project && destinationOf(project.root);
  const name = root && isWithin(root, first.path) ? path.relative(root, first.path) || '.' : first.path;
  const more = rest.length > 0 ? ` and ${plural(rest.length, 'more file')}` : '';
  const says = `loses ${name}${more} for good, as undo can keep no copy (${first.why})`;
  return [{ kind: 'discard', says, command, source, script }];
}

/** A delete or an overwrite of which undo can keep no copy is lost work. */
export async function withLosses(effects: Effect[], ground: Ground, scene: Scene): Promise<Effect[]> {
  const changing = effects.filter(replaces);
  const harmless = new Set<Effect>();
  for (const effect of changing)
    if (isSafeMove(effect, changing, scene) || (await isBuildOutput(effect.target, ground, scene)))
      harmless.add(effect);
  const atStake = changing.filter((effect) => !harmless.has(effect));
  const cleared = new Set<Effect>(changing.filter((effect) => deletesPackages(effect, scene)));
  const marked = (effect: Effect) => ({
    ...effect,
    losesNothing: true,
    isCleared: cleared.has(effect) || undefined,
  });
  const { unkept } = await footprintOf(atStake, scene.site);
  return [
    ...effects.map((effect) => (harmless.has(effect) ? marked(effect) : effect)),
    ...lossOf(unkept, atStake, scene),
  ];
}
