import path from 'node:path';
import { shorten } from '../../base/text/visible.js';
import { type ChangedRecipe, type Effect, type Ground, isSameCommand, unjudged } from '../../call/effect.js';
import { isShare } from '../paths.js';
import {
  destinationOf,
  isFolder,
  isNamedAsOutput,
  isWithin,
  realProjectFolderOf,
  workTreeOf,
} from '../project.js';
import { isShellScript, RECIPE_KINDS, type RecipeKind } from '../recipes/kinds.js';
import { scriptsNamedIn } from '../recipes/named-scripts.js';
import { packagesIn, registryNameIn } from '../recipes/packages.js';
import { type Seen, seenAround } from '../recipes/seen.js';
import { textCommitted, textNow } from '../recipes/versions.js';
import { changedEarlier } from './earlier.js';
import { statusIn } from './git.js';
import type { Looking } from './looking.js';

const INCLUDES = /^[ \t]*(?:-|s)?(?:include|import\??|mod\??)[ \t]+(.+)/gm;
const MAX_TOLD = 20;

const writtenFirst = (what: string, { source }: Effect): Effect => ({
  ...unjudged(`it first changes ${what}, which may decide what it runs next; make those two calls`, source),
  says: `changes ${what}, which may decide what it runs next`,
});

const usualIn = (folder: string, { globs }: RecipeKind) =>
  globs.slice(0, 3).map((glob) => path.join(folder, path.basename(glob)));

/** The files that a command is told to read, and those that its recipes take in by name. */
async function toldOf(run: Effect, all: Effect[], folder: string, kind: RecipeKind): Promise<string[]> {
  if (!kind.takesFiles) return [];
  const given = all.filter((effect) => effect.kind === 'read' && isSameCommand(effect, run));
  const told = new Set(
    given.flatMap(({ target }) => (target && !isFolder(target) ? destinationOf(target) : [])),
  );
  const ahead = new Set([...told, ...(kind.listsPackages ? [] : usualIn(folder, kind))]);
  for (const file of ahead) {
    for (const [, names = ''] of (await textNow(file)).matchAll(INCLUDES))
      for (const name of names.match(/(?<=^|[\s'"])[\w./-]+(?=$|[\s'"])/g) ?? []) {
        const included = destinationOf(path.resolve(folder, name));
        // What a build made is no recipe, and a secret is not for a card.
        if (ahead.size < MAX_TOLD && !/(?:^|\/)\.env|\.env$|\.d$/.test(name))
          for (const set of [told, ahead]) set.add(included);
      }
  }
  return [...told];
}

async function changeOf(
  file: string,
  seen: Seen[],
  ground: Ground,
  listsPackages?: boolean,
): Promise<ChangedRecipe | undefined> {
  const noted = (how: Seen['how']) => seen.find((one) => one.file === file && one.how === how)?.text;
  const [approved, now] = [noted('approved'), await textNow(file)];
  const base = noted('held') ?? (await textCommitted(file, ground.git));
  if (base === undefined || now === base || now === approved || now === '') return undefined;
  if (!listsPackages) return { file, before: approved ?? base, after: now };

  const linesOf = async (text = '') => (await packagesIn(file, text)).split('\n');
  const known = new Set([...(await linesOf(base)), ...(await linesOf(approved))]);
  const named = seen.filter(({ how }) => how === 'named').map(({ text }) => text);
  const isLockMade = /lock/.test(path.basename(file)) && noted('held') === undefined;
  const added = (await linesOf(now)).filter(
    (line) => line && !known.has(line) && !named.includes(registryNameIn(line) ?? ''),
  );
  return added.length > 0 && !(isLockMade && base === '')
    ? { file, before: approved ?? base, after: now, added }
    : undefined;
}

function shown(recipe: ChangedRecipe, { source, script }: Effect, folder: string): Effect {
  const { file, added } = recipe;
  const name = path.relative(folder, file);
  const list =
    added &&
    `${shorten(added.slice(0, 3).join(', '), 160)}${added.length > 3 ? ` and ${added.length - 3} more` : ''}`;
  const says = list
    ? `installs ${list}, new in ${name}`
    : `runs ${name}, which has changed since it was last committed or approved`;
  return { kind: 'other', recipe, says, source, script };
}

/** The shell scripts that a recipe starts or sources are a part of it. */
async function ofScriptsIn(recipes: string[], run: Effect, folder: string, call: Looking): Promise<Effect[]> {
  const names = await scriptsNamedIn(recipes, folder);
  if (names.size === 0) return [];
  const has = (file: string) => names.has(path.basename(file)) && !recipes.includes(file);
  const written = await changedEarlier(call, (file, by) => has(file) && by?.kind !== 'delete');
  if (written) return [writtenFirst(path.basename(written), run)];
  if (call.isShown) return [];
  const globs = [...names].map((name) => `**/${name}`);
  const changes = await changesAmong([], { globs, has }, folder, call);
  return changes.map((change) => shown(change, run, workTreeOf(folder) ?? folder));
}

type Sought = Pick<RecipeKind, 'globs' | 'has' | 'listsPackages'>;

/** How these files have changed, and those of the work tree that are sought. */
async function changesAmong(told: string[], sought: Sought, folder: string, ground: Ground) {
  const { globs, has, listsPackages } = sought;
  const [tree, seen] = [workTreeOf(folder), await seenAround(folder)];
  const pathspecs = globs.map((glob) => `:(glob)${glob}`);
  const dirty = await statusIn(ground, tree, '--untracked-files=all', '--', ...pathspecs);
  const held = seen.filter(({ how }) => how === 'held').map(({ file }) => file);
  const others = [...dirty.map(({ file }) => path.join(tree ?? folder, file)), ...held].filter(has);
  const changes: ChangedRecipe[] = [];
  for (const file of new Set([...told, ...others])) {
    const change = await changeOf(file, seen, ground, listsPackages);
    if (change) changes.push(change);
  }
  return changes;
}

async function ofRunner(run: Effect, call: Looking): Promise<Effect[]> {
  const { scene, described, isShown } = call;
  const name = run.command?.slice(0, run.prefix).join(' ') ?? '';
  const folder = destinationOf(run.target ?? '');
  const tree = workTreeOf(folder);
  const top = tree ?? realProjectFolderOf(scene.project, folder) ?? folder;
  const found: Effect[] = [];
  for (const kind of RECIPE_KINDS.filter(({ commands }) => commands.test(name))) {
    const told = await toldOf(run, described, folder, kind);
    const counts = (file: string) =>
      told.includes(path.resolve(file)) ||
      (kind.has(file) &&
        (isWithin(path.dirname(file), folder) ||
          (isWithin(top, file) && !isNamedAsOutput(path.relative(top, file)))));
    // An install with no lock file makes a new one.
    const written = await changedEarlier(
      call,
      (file, by) => counts(file) && !(by?.kind === 'delete' && /lock/.test(path.basename(file))),
    );
    if (written)
      return [writtenFirst(path.isAbsolute(written) ? path.relative(folder, written) : written, run)];
    if (kind.isJudged) continue;
    if (!kind.listsPackages)
      found.push(...(await ofScriptsIn([...told, ...usualIn(folder, kind)], run, folder, call)));
    const changes = isShown ? [] : await changesAmong(told, { ...kind, has: counts }, folder, call);
    found.push(...changes.map((change) => shown(change, run, top)));
  }
  return found;
}

async function ofScript(effect: Effect, written: string, call: Looking): Promise<Effect[]> {
  const file = destinationOf(written);
  const isBuilt = (by?: Effect) =>
    by && call.earlier.some((other) => other.kind === 'run' && isSameCommand(other, by));
  const isIt = (other: string, by?: Effect) =>
    path.resolve(other) === file && by?.kind !== 'delete' && !isBuilt(by);
  if (await changedEarlier(call, isIt)) return [writtenFirst(path.basename(file), effect)];
  const isForShell = /^(?:(?:ba|da|z|a)?sh|source|\.)$/.test(effect.command?.[0] ?? '');
  if (!(isForShell || isShellScript(file, await textNow(file).catch(() => '')))) return [];
  const folder = path.dirname(file);
  const inner = await ofScriptsIn([file], effect, effect.folder || folder, call);
  const change = !call.isShown && (await changeOf(file, await seenAround(folder), call));
  return change ? [shown(change, effect, workTreeOf(folder) ?? folder), ...inner] : inner;
}

/** A task is known by its name only while the file that defines it is as the user left it. */
export async function recipesOf(effect: Effect, call: Looking): Promise<Effect[]> {
  const { runsFile, target } = effect;
  const place = runsFile ?? target;
  if (!place || !call.scene.site.local || isShare(place)) return [];
  return runsFile ? ofScript(effect, runsFile, call) : ofRunner(effect, call);
}
