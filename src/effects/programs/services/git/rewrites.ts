// Which files a checkout, a merge or a stash replaces.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { lazy } from '../../../../base/lazy.js';
import type { Ground, Rewrite } from '../../../../call/effect.js';
import { entriesIn } from '../../../looks/git.js';
import { isShare } from '../../../paths.js';
import { destinationOf, isFolder, isNamedAsOutput } from '../../../project.js';
import { type Arg, exactly, literal } from '../../../shell/arg.js';
import type { Use } from '../../use.js';
import { changedFiles, topFolder } from './paths.js';
import { mayNameAnother } from './state.js';

const MAX_NAMED = 20;
const IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];

export function inWords(names: string[]): string {
  const more = names.length > 3 ? ` and ${names.length - 3} more` : '';
  return names.slice(0, 3).join(', ') + more;
}

/** The commit that a word stands for. A branch that only a remote has is checked out under the same name. */
export async function commitOf(use: Use, ground: Ground, revision: Arg): Promise<string | undefined> {
  const word = exactly(revision)?.replace(/^-$/, '@{-1}');
  if (!word || word.startsWith('-') || mayNameAnother(word, use, ground)) return undefined;
  for (const name of [word, `origin/${word}`]) {
    const found = await ground.git(use.folder, 'rev-parse', '--quiet', '--verify', `${name}^{commit}`);
    // For a range, git prints its ends.
    if (/^[\da-f]+\n$/.test(found ?? '')) return found?.trim();
  }
  return undefined;
}

/** The ignored files and folders of a work tree that are not build output. */
export async function ignoredWork(top: string | undefined, ground: Ground): Promise<string[]> {
  const names = entriesIn(await ground.git(top, ...IGNORED));
  return names.filter(
    (name) => !isNamedAsOutput(name) && !/(?:^|\/)\.DS_Store$|\.(?:pyc|tsbuildinfo)$/.test(name),
  );
}

/** Git stops short of an untracked file, but replaces an ignored one without a word. `names` are those that it writes. */
async function replacesIgnored(use: Use, ground: Ground, names: string[]): Promise<void> {
  const top = topFolder(use) ?? '';
  const ignored = names.length > 0 ? await ignoredWork(top, ground) : [];
  const isInTheWay = (own: string, name: string) =>
    own.endsWith('/')
      ? `${name}/` === own || (name.startsWith(own) && existsSync(path.join(top, name)))
      : `${name}/`.startsWith(`${own}/`) || own.startsWith(`${name}/`);
  const lost = ignored.flatMap((own) => {
    const found = names.filter((name) => isInTheWay(own, name));
    return own.endsWith('/') ? found : found.length > 0 ? [own] : [];
  });
  if (lost.length === 0) return;
  for (const name of lost.slice(0, MAX_NAMED))
    use.path('write', literal(path.join(top, name)), isFolder(path.join(top, name)) ? {} : undefined);
  use.add({
    kind: 'discard',
    says: `overwrites ${inWords(lost)}, which git ignores and another commit tracks`,
    prefix: undefined,
  });
}

const RAW = ['-z', '--raw', '--no-renames'];
const LINK_MODE = '120000';

interface Changed {
  name: string;
  isLink?: boolean;
}

/** Each file in git's raw listings. Either side may be the link, since a stash lists its untracked files as removed. */
const changesIn = (listings: (string | undefined)[]): Changed[] =>
  listings.flatMap((listing = '') =>
    Array.from(listing.matchAll(/:(\d+ \d+) [^\0]*\0([^\0]*)\0/g), ([, modes, name = '']) => ({
      name,
      isLink: modes?.includes(LINK_MODE),
    })),
  );

function rewriteOf(top: string, changes: Changed[]): Rewrite {
  const real = destinationOf(top);
  return {
    files: changes.map(({ name }) => path.join(top, name)),
    links: changes.flatMap(({ name, isLink }) => (isLink ? path.join(real, name) : [])),
  };
}

/** For a command that brings in the files of these commits. With `mayFetch`, they may not all be here yet. */
export function bringsIn(use: Use, revisions: Arg[], { mayFetch = false, asChanges = false } = {}): void {
  use.look(async (use, ground) => {
    const { git } = ground;
    const top = topFolder(use);
    const commits = await Promise.all(revisions.map((revision) => commitOf(use, ground, revision)));
    const known = commits.filter((commit) => commit !== undefined);
    const differing = [
      'diff-tree',
      '-r',
      '--no-commit-id',
      ...RAW,
      ...(asChanges ? ['--root', '-m'] : ['HEAD']),
    ];
    const changes = changesIn(await Promise.all(known.map((commit) => git(top, ...differing, commit))));
    const ever = async (...paths: string[]) =>
      changesIn([await git(top, 'log', '--all', '--reflog', '--format=', ...RAW, '--', ...paths)]);
    const isUnknown = known.length < commits.length;
    const ignored = isUnknown && !mayFetch ? await ignoredWork(top, ground) : [];
    const own = ignored.slice(0, 500).map((name) => `:(literal)${name}`);
    const names = [...changes, ...(own.length > 0 ? await ever(...own) : [])].map(({ name }) => name);
    await replacesIgnored(use, ground, [...new Set(names)]);
    const isHere = top !== undefined && (await git(top, 'rev-parse', '--quiet', '--verify', 'HEAD'));
    const fetches = mayFetch || ground.earlier.some(({ kind }) => kind === 'fetch');
    const mayBeAny = fetches || (isUnknown && Boolean(isHere));
    ground.rewrites.push(
      lazy(async () => ({
        ...rewriteOf(top ?? '', mayBeAny && !fetches ? await ever() : changes),
        mayBeAny,
      })),
    );
  }, 'write');
}

/**
 * For a command that fills a new folder from a repository, with this revision or else with HEAD. What is judged there
 * goes by the project around it, so the files that count are the links and those that differ from HEAD.
 */
export function fillsFolder(use: Use, target: Arg, revision?: Arg, repository = use.folder): void {
  use.look(async (use, { git, rewrites }) => {
    const folder = use.locate(target);
    const word = revision?.value?.replace(/^-.*/s, '@{-1}');
    const differing = (name: string) => git(repository, 'diff-tree', '-r', ...RAW, 'HEAD', name, '--');
    const changes = async () => [
      ...entriesIn(await git(repository, 'ls-tree', '-r', '-z', '--full-tree', 'HEAD'))
        .filter((entry) => entry.startsWith(LINK_MODE))
        .map((entry) => ({ name: entry.slice(entry.indexOf('\t') + 1), isLink: true })),
      ...changesIn(await Promise.all((word ? [word, `origin/${word}`] : []).map(differing))),
    ];
    if (folder && !isShare(folder)) rewrites.push(lazy(async () => rewriteOf(folder, await changes())));
  }, 'write');
}

/** For a command that removes every tracked file, the lists of what git ignores among them. */
export function emptiesTree(use: Use): void {
  use.look(async (_, { rewrites }) => {
    rewrites.push(async () => ({ files: [], links: [], mayBeAny: true }));
  }, 'write');
}

/** For a command that puts the uncommitted changes away, or brings stashed ones back. */
export function swapsChanges(use: Use): void {
  use.look(async (use, ground) => {
    const top = topFolder(use);
    const stashed = ['log', '--walk-reflogs', '-m', '--format=', ...RAW, 'refs/stash', '--'];
    const isBack = /^(?:pop|apply|branch)$/.test(use.name.at(-1) ?? '');
    const changes = async () =>
      isBack
        ? changesIn([await ground.git(top, ...stashed)])
        : (await changedFiles(use, ground)).map((name) => ({ name }));
    ground.rewrites.push(lazy(async () => rewriteOf(top ?? '', await changes())));
  }, 'write');
}
