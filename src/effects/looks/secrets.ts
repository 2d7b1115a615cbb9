import path from 'node:path';
import { remembered } from '../../call/budget.js';
import type { Effect } from '../../call/effect.js';
import { isShare } from '../paths.js';
import {
  destinationOf,
  entryAt,
  isFolder,
  isNamedAsOutput,
  isWithin,
  projectFolderOf,
  realProjectFolderOf,
  workTreeOf,
} from '../project.js';
import { hasSecretName, withSecretNames } from '../secrets/names.js';
import { isHiddenInHome, isInstalled } from '../secrets/places.js';
import { Search } from '../secrets/search.js';
import { mayBeFoundIn } from '../secrets/sought.js';
import { broughtIn } from './brought.js';
import { entriesIn, orUnseen } from './git.js';
import type { Looking } from './looking.js';

/** Most files are shorter, and are searched sooner than git can say whether it tracks them. */
const SEARCHED_FIRST_BYTES = 256 * 1024;
const MAX_SPARED = 200;

async function isTracked(file: string, call: Looking): Promise<boolean> {
  const folder = path.dirname(file);
  const tree = remembered(call, `tree:${folder}`, () => workTreeOf(folder));
  const tracked = remembered(call, `tracked:${tree}`, async () => {
    const names = entriesIn(await call.git(tree, 'ls-files', '-z').catch(orUnseen));
    return new Set(names.map((name) => path.join(tree ?? '', name)));
  });
  return (await tracked).has(file);
}

const searchIn = (file: string, call: Looking) =>
  remembered(call, `searched:${file}`, () =>
    remembered(call, 'search', () => new Search()).findsSecretIn(file),
  );

function isSecretByPlace(file: string, { scene: { project } }: Looking): boolean {
  return (
    isHiddenInHome(file) &&
    !projectFolderOf(project, file) &&
    !realProjectFolderOf(project, file) &&
    !isFolder(file)
  );
}

/** There is no answer past the bound. */
async function isSecretFile(written: string, call: Looking): Promise<boolean | undefined> {
  const isHere = call.scene.site.local && !isShare(written);
  const file = isHere ? destinationOf(written) : written;
  if (hasSecretName(written) || (file !== written && hasSecretName(file))) return true;
  if (!isHere) return false;
  if ([...new Set([path.resolve(written), file])].some((name) => isSecretByPlace(name, call))) return true;
  const stats = entryAt(file);
  if (!stats?.isFile() || isInstalled(file, false)) return false;
  if (stats.size > SEARCHED_FIRST_BYTES && (await isTracked(file, call))) return false;
  const found = await searchIn(file, call);
  return found !== false && (await isTracked(file, call)) ? false : found;
}

/** An effect of the same command, on a secret file that it does not name as its target. */
function onSecret(file: string, effect: Effect, isSure: boolean): Effect {
  const { command, source, script } = effect;
  const kind = effect.kind === 'other' ? 'read' : effect.kind;
  const says = isSure
    ? undefined
    : `${kind}s more untracked text than is searched for secrets, such as ${file}`;
  return { kind, target: file, isSecret: true, says, command, source, script };
}

/** Each file under `root` that is a secret by its place or its text, and whether that is sure. */
async function* secretsAmong(
  files: string[],
  root: string,
  call: Looking,
): AsyncGenerator<[string, boolean]> {
  const isMade = (folder: string) =>
    remembered(call, `made:${root}:${folder}`, () => {
      const below = path.relative(root, folder).replace(/^tmp\b/, '');
      return (
        isNamedAsOutput(below) ||
        /(?:^|[\\/])\.git[\\/]/.test(below) ||
        isInstalled(path.join(folder, 'a'), false)
      );
    });
  const mayBeInHome = !realProjectFolderOf(call.scene.project, root);
  for (const file of files) {
    if ((mayBeInHome || !file.startsWith(root)) && isSecretByPlace(file, call)) yield [file, true];
    else if (!isMade(path.dirname(file)) && !(await isTracked(file, call))) {
      const found = await searchIn(file, call);
      if (found !== false) yield [file, found === true];
    }
  }
}

/** Tells the project's secret files of which a search prints nothing, while the call changes no file. */
function sparedBy({ seeks }: Effect, { described, scene: { project } }: Looking): (file: string) => boolean {
  if (!seeks?.texts || !described.every(({ kind }) => kind === 'read')) return () => false;
  const folders = project?.folders.map(destinationOf) ?? [];
  let left = MAX_SPARED;
  return (file) =>
    left-- > 0 && folders.some((folder) => isWithin(folder, file)) && !mayBeFoundIn(file, seeks);
}

/**
 * The effect, with the first secret that it meets in a folder. The rules find those with a secret's name for themselves,
 * but a search is cleared of the ones that it does not show.
 */
async function withSecretReached(effect: Effect, call: Looking): Promise<Effect[]> {
  const { target, written = target, reach, seeks } = effect;
  if (!written || !reach || reach.from || !call.scene.site.local || isShare(written) || !isFolder(written))
    return [effect];
  const { filesReachedOnce } = await import('../reach.js');
  const reached = await filesReachedOnce(call, written, reach);
  if (!reached) return [effect];
  const isSpared = sparedBy(effect, call);
  const named = seeks ? withSecretNames(reached.files) : [];
  const shown = named.find((file) => !isSpared(file));
  if (shown) return [effect, onSecret(shown, effect, true)];
  const spared: Effect[] = [];
  for await (const [file, isSure] of secretsAmong(reached.files, reached.root, call)) {
    if (!isSure || !isSpared(file)) return [effect, onSecret(file, effect, isSure)];
    spared[0] ??= { ...onSecret(file, effect, true), isCleared: true };
  }
  return [named.length > 0 ? { ...effect, isCleared: true } : effect, ...spared];
}

/** A secret file that a checkout or merge of the same line brings in, and that a search may then meet. */
async function secretBroughtIn(effect: Effect, call: Looking): Promise<Effect[]> {
  const { kind, target = '', reach } = effect;
  if (kind !== 'read' || !reach || reach.skipsTracked) return [];
  const met = withSecretNames(await broughtIn(call, 'files')).find((file) => isWithin(target, file));
  return met ? [onSecret(met, effect, true)] : [];
}

/** Marks an effect on a secret file, and adds one for a secret that it reaches or mentions. */
export async function secretsOf(effect: Effect, call: Looking): Promise<Effect[]> {
  const { kind, target, written = target, mentions = [], sparesText } = effect;
  const found: Effect[] = [];
  for (const file of mentions) {
    const isSecret = await isSecretFile(file, call);
    if (isSecret !== false) found.push(onSecret(path.normalize(file), effect, isSecret === true));
  }
  const touchesText = (kind === 'read' || kind === 'write' || kind === 'delete') && !sparesText;
  if (!touchesText || !target || !written) return [effect, ...found];
  const isSecret = await isSecretFile(written, call);
  if (isSecret) return [{ ...effect, isSecret }, ...found];
  if (isSecret === undefined) found.push(onSecret(target, effect, false));
  found.push(...(await secretBroughtIn(effect, call)));
  // Build output that goes is not shown to anyone.
  const isClearing = kind === 'delete' && isNamedAsOutput(path.basename(target));
  return [...(isClearing ? [effect] : await withSecretReached(effect, call)), ...found];
}
