import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { homeFolder, temporaryFolder } from '../base/surroundings.js';
import { type Memo, remembered } from '../call/budget.js';
import type { Project, Site } from '../call/site.js';

/** Only tools make folders of these names. */
const ALWAYS_MADE =
  `node_modules __pycache__ .venv .next .nuxt .svelte-kit .turbo .parcel-cache .pytest_cache .mypy_cache
  .ruff_cache .tox .gradle .nyc_output`.split(/\s+/);
/** People keep their own files under these names too. */
const OFTEN_MADE = ['dist', 'build', 'out', 'target', 'coverage', 'tmp', '.cache'];
const BUILD_OUTPUT = new Set([...ALWAYS_MADE, ...OFTEN_MADE]);

const namesIn = (file: string) => file.split(/[\\/]/);
export const isAlwaysMade = (file: string) => namesIn(file).some((name) => ALWAYS_MADE.includes(name));

/** Whether a path from the top of a work tree has a name of build output in it. Under `src`, few names count. */
export function isNamedAsOutput(relative: string): boolean {
  const names = namesIn(relative);
  const outsideSources = names.slice(0, names.includes('src') ? names.indexOf('src') : undefined);
  return outsideSources.some((name) => BUILD_OUTPUT.has(name)) || names.includes('__pycache__');
}

export function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const textOf = (file: string) => orNothing(() => readFileSync(file, 'utf8').trim());
export const entryAt = (file: string) => orNothing(() => statSync(file, { throwIfNoEntry: false }));
export const realPath = (file: string) => orNothing(() => realpathSync.native(file)) ?? file;

export const isFolder = (file: string) => entryAt(file)?.isDirectory() === true;

export function isWithin(folder: string, file: string): boolean {
  const rest = path.relative(folder, file);
  return rest !== '..' && !rest.startsWith(`..${path.sep}`) && !path.isAbsolute(rest);
}

/** The project's folder that a path is in, by their names alone. */
export const projectFolderOf = (project: Project | undefined, file: string | undefined) =>
  project?.folders.find((tree) => file && isWithin(tree, file));

/** The same for a path whose links have been followed. The folder is given in that form too. */
export const realProjectFolderOf = (project: Project | undefined, file: string) =>
  project?.folders.map(destinationOf).find((tree) => isWithin(tree, file));

const holdsHome = (folder: string) =>
  isWithin(folder, homeFolder()) || isWithin(realPath(folder), realPath(homeFolder()));

/** Sandboxes leave an empty `.git` behind, also in the temporary folder. Git passes over it, and it must widen no project. */
export function isTopOfWorkTree(folder: string): boolean {
  const entry = entryAt(path.join(folder, '.git'));
  return entry?.isDirectory()
    ? entryAt(path.join(folder, '.git', 'HEAD')) !== undefined
    : Boolean(entry?.size);
}

/** The nearest folder, from this one up, that is the top of a work tree. */
export function workTreeOf(folder: string): string | undefined {
  for (let at = folder; at !== path.dirname(at); at = path.dirname(at)) if (isTopOfWorkTree(at)) return at;
  return undefined;
}

export function gitFolderOf(root: string): string {
  const own = path.join(root, '.git');
  const linked = /^gitdir: (.*)/.exec(textOf(own) ?? '')?.[1];
  return linked ? path.resolve(root, linked) : own;
}

export function repositoryOf(root: string): string {
  const folder = gitFolderOf(root);
  return path.resolve(folder, textOf(path.join(folder, 'commondir')) ?? '');
}

function workTreesOf(repository: string): string[] {
  const listed = path.join(repository, 'worktrees');
  const pointers = (orNothing(() => readdirSync(listed)) ?? []).flatMap((name) => {
    const pointer = textOf(path.join(listed, name, 'gitdir'));
    return pointer ? path.resolve(listed, name, pointer) : [];
  });
  // A work tree counts only if it points back, so that one planted file does not widen the project.
  return [repository, ...pointers]
    .map((file) => path.dirname(file))
    .filter((tree) => realPath(repositoryOf(tree)) === realPath(repository));
}

/** The folders in which people gather a project's work trees, as endings of the project's own path. */
const GATHERS_TREES = ['.worktrees', '-worktrees', '__worktrees'];
const IN_GATHERED_TREE = /^(.+?)(?:[\\/]\.(?:claude[\\/])?|\.|-|__)worktrees[\\/]./;

/** Git cannot be asked about a folder that is gone, so names tell its work trees. None that exists joins it that way. */
function goneProject(root: string): Project {
  const main = IN_GATHERED_TREE.exec(root)?.[1] ?? root;
  const others = [main, ...GATHERS_TREES.map((ending) => main + ending)].filter((tree) => !entryAt(tree));
  return { root, main, folders: [...new Set([root, ...others])], remotes: [], isGone: true };
}

/** There is none at the home folder or above it. */
export function projectAt(start: string, local: boolean): Project | undefined {
  if (!local)
    return /^(?:[a-z]:)?[\\/]*$/i.test(start)
      ? undefined
      : { root: start, main: start, folders: [start], remotes: [] };
  const folder = path.resolve(start);
  const tree = workTreeOf(folder);
  const root = tree && !holdsHome(tree) ? tree : folder;
  if (holdsHome(root) || root === path.dirname(root)) return undefined;
  if (root !== tree)
    return entryAt(root) ? { root, main: root, folders: [root], remotes: [] } : goneProject(root);
  const repository = repositoryOf(root);
  const config = textOf(path.join(repository, 'config')) ?? '';
  const trees = workTreesOf(repository).filter((other) => !holdsHome(other));
  return {
    root,
    main: trees.find((tree) => repository === path.join(tree, '.git')) ?? root,
    folders: [...new Set([root, ...trees])],
    remotes: [...config.matchAll(/^\s*(?:push)?url\s*=\s*(\S+)/gim)].map(([, url]) => url ?? ''),
  };
}

export function temporaryFolders(): string[] {
  return [...new Set([temporaryFolder(), ...(process.platform === 'win32' ? [] : ['/tmp'])])];
}

/** Where a path leads, also if its end does not exist yet. */
export function destinationOf(file: string): string {
  const parent = path.dirname(file);
  return (
    (entryAt(file) && orNothing(() => realpathSync.native(file))) ??
    (parent === file ? file : path.join(destinationOf(parent), path.basename(file)))
  );
}

/** Whether a path is, by its name, scratch or the project's build output. */
export function isDisposable(written: string, project?: Project): boolean {
  const file = destinationOf(written);
  const trees = (project?.folders ?? []).map(destinationOf);
  const tree = trees.find((folder) => isWithin(folder, file));
  if (tree) return isNamedAsOutput(path.relative(tree, file));
  const overlaps = (folder: string) => isWithin(folder, file) || isWithin(file, folder);
  const inTemporary = temporaryFolders()
    .map(realPath)
    .some((folder) => folder !== file && isWithin(folder, file));
  return inTemporary && ![...trees, realPath(homeFolder())].some(overlaps);
}

export function projectOf({ site, memo }: { site: Site; memo: Memo }): Project | undefined {
  const start = site.project === undefined ? site.baseDir : site.project;
  return remembered({ memo }, 'project', () => (start ? projectAt(start, site.local) : undefined));
}

/** Only git tells a project from any other folder. A repository of the whole home folder tells nothing. */
export function isInWorkTree(folder: string): boolean {
  const tree = workTreeOf(realPath(folder));
  return tree !== undefined && projectAt(tree, true) !== undefined;
}
