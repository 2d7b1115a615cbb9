import path from 'node:path';
import { placedSecrets } from '../../../../base/text/secrets/places.js';
import { Source } from '../../../../base/text/secrets/values.js';
import type { Ground } from '../../../../call/effect.js';
import { broughtIn } from '../../../looks/brought.js';
import { entriesIn, statusIn } from '../../../looks/git.js';
import { isWithin } from '../../../project.js';
import { holdsSecretShape } from '../../../secrets/contents.js';
import { hasSecretName } from '../../../secrets/names.js';
import { Search } from '../../../secrets/search.js';
import { exactly } from '../../../shell/arg.js';
import { printsSecret } from '../../common.js';
import type { Use } from '../../use.js';
import { changedFiles, topFolder } from './paths.js';
import { hasRun, mayHaveMoved, mayHaveStaged, operandsOf, optionsOf } from './state.js';

const MAX_NAMED = 5;
/** Projects share these, and most hold no token. */
const OFTEN_SHARED = /(?:^|\/)\.(?:npmrc|envrc)$/;
/** Options that say how changes are shown, and not which. */
const OF_FORM =
  /^-[psuzqDWU]$|patch|stat|name-|summary|raw|quiet|check|binary|word|unified|function|format|pretty|oneline|graph|signature|notes|color|exit-code|relative$|submodule|renames|^-[BCM]$|copies|^--output$|^-O$/;
const NAMES_ONLY = ['--name-only', '--no-renames', '--no-relative', '--no-ext-diff', '--no-textconv', '-z'];

/** Adds a read of each secret among these files, which git names from the top of its work tree. */
async function readsSecretsAmong(use: Use, names: string[]): Promise<void> {
  const top = topFolder(use) ?? '';
  const secrets = [...new Set(names.map((name) => name.replace(/^\n/, '')))].filter((name) =>
    hasSecretName(name),
  );
  for (const name of secrets
    .sort((a, b) => Number(OFTEN_SHARED.test(a)) - Number(OFTEN_SHARED.test(b)))
    .slice(0, MAX_NAMED)) {
    const target = path.join(top, name);
    if (!OFTEN_SHARED.test(name) || (await new Search().findsSecretIn(target)))
      use.add({ kind: 'read', target });
  }
}

/** For a command that prints from the files that git is asked for. */
function looksAt(use: Use, files: (use: Use, ground: Ground) => Promise<string[]>): void {
  use.look(async (use, ground) => readsSecretsAmong(use, await files(use, ground)));
}

/** As `looksAt`, for one that prints from commits. A clone or work tree that the line has yet to make may have any of the project's. */
function looksAtCommits(use: Use, files: (use: Use, ground: Ground) => Promise<string[]>): void {
  looksAt(use, (use, ground) => {
    const isNew = ground.earlier.some(
      ({ checksOut, target }) => checksOut && target && use.folder && isWithin(target, use.folder),
    );
    return isNew ? everTracked({ folder: use.around.scene.project?.root }, ground) : files(use, ground);
  });
}

/** For a command whose commits cannot be told: every file that any commit has had. */
async function everTracked(
  use: Pick<Use, 'folder'>,
  ground: Ground,
  ...narrowing: string[]
): Promise<string[]> {
  return entriesIn(
    await ground.git(use.folder, 'log', '--all', '--reflog', '--format=', ...NAMES_ONLY, ...narrowing),
  );
}

/** What a merge or the like, earlier in the line, may have left uncommitted. */
async function filesMergedIn(use: Use, ground: Ground): Promise<string[]> {
  if (!hasRun(ground, use, /^(?:merge|pull|rebase|cherry-pick|revert|stash)$/)) return [];
  const top = topFolder(use) ?? '';
  return (await broughtIn(ground, 'files')).map((file) => path.relative(top, file));
}

async function filesShown(use: Use, ground: Ground, command: string): Promise<string[]> {
  const [options, operands] = [optionsOf(use, OF_FORM), operandsOf(use)];
  const isDiff = command.startsWith('diff');
  const { dashesAt = use.operands.length } = use.invocation;
  const paths = operands?.includes('--') ? operands.slice(dashesAt) : [];
  const isOfWorkTree =
    command === 'diff' && use.operands.slice(0, dashesAt).every(({ value }) => value === 'HEAD');
  const hasMoved = mayHaveMoved(use, ground);
  const changed =
    hasMoved || mayHaveStaged(use, ground) || !options || !operands ? await changedFiles(use, ground) : [];
  if (hasMoved && isOfWorkTree && !hasRun(ground, use, /^reset$/))
    return [...changed, ...(await filesMergedIn(use, ground))];
  if (hasMoved || !options || !operands) return [...changed, ...(await everTracked(use, ground, ...paths))];

  const shown: string[] = [];
  // A file's text can be asked for by its hash, and `REV:path` is judged by that path.
  for (const word of command === 'show' ? operands.slice(0, dashesAt) : []) {
    if (word.includes(':')) operands.splice(operands.indexOf(word), 1, 'HEAD^{tree}');
    else shown.push(...(await filesOfObject(use, ground, word)));
  }
  // With a patch, diff-tree goes into folders unasked.
  const format = command === 'diff-tree' ? ['--format=', '-r'] : isDiff ? [] : ['--format='];
  const output = await ground.git(use.folder, command, ...options, ...format, ...NAMES_ONLY, ...operands);
  return [...shown, ...changed, ...entriesIn(output)];
}

async function filesOfObject(use: Use, ground: Ground, word: string): Promise<string[]> {
  const isBlob =
    /^[\da-f]{4,64}$/i.test(word) &&
    (await ground.git(use.folder, 'cat-file', '-t', word))?.trim() === 'blob';
  return isBlob ? everTracked(use, ground, `--find-object=${word}`) : [];
}

export function looksAtObjects(use: Use): void {
  for (const word of use.operands.map(exactly))
    looksAtCommits(use, (use, ground) =>
      word ? filesOfObject(use, ground, word) : everTracked(use, ground),
    );
}

/** Git is asked which files the command would print from, so that a tracked secret counts only where it would show. */
export function looksAtChanges(use: Use): void {
  looksAtCommits(use, async (use, ground) => {
    const name = use.name.at(-1) ?? '';
    const isStash = use.name.at(-2) === 'stash';
    if (!isStash && !use.name.includes('reflog') && /^(?:log|whatchanged|show|diff.*)$/.test(name))
      return filesShown(use, ground, name);
    if (isStash && name === 'show' && !mayHaveMoved(use, ground)) {
      const listing = ['stash', 'show', '--include-untracked', ...NAMES_ONLY];
      return entriesIn(await ground.git(use.folder, ...listing, ...(operandsOf(use) ?? [])));
    }
    return [...(await changedFiles(use, ground)), ...(await everTracked(use, ground))];
  });
}

export function looksAtMatches(use: Use): void {
  looksAtCommits(use, async (use, ground) => {
    const options = optionsOf(use, /^-[clLqhz]$|count$|name|files-with|quiet|heading|break|color/);
    const operands = operandsOf(use);
    if (!options || !operands || (mayHaveMoved(use, ground) && operands.length > 1))
      return everTracked(use, ground);
    const listing = ['grep', '-l', '-z', '--full-name', '--no-textconv'];
    const output = await ground.git(use.folder, ...listing, ...options, ...operands);
    return entriesIn(output).map((name) => name.replace(/^.*:/s, ''));
  });
}

/**
 * A change to a tracked secret goes into a commit, or onto the screen, with no mention of its name.
 * `named` are the changes under its operands, or all where those are not known.
 */
export function looksAtUncommitted(use: Use, which: 'staged' | 'named' | 'all'): void {
  looksAt(use, async (use, ground) => {
    const specs = which === 'named' ? (operandsOf(use) ?? []).filter((word) => word !== '--') : [];
    const changes = await statusIn(ground, use.folder, '--untracked-files=no', '--', ...specs);
    const taken = changes.filter(({ state }) => (which === 'staged' ? /^[AMT]/ : /[AMT]/).test(state));
    return [...taken.map(({ file }) => file), ...(await filesMergedIn(use, ground))];
  });
}

/** For a command that prints settings or remotes' addresses: those of the settings that `shows` picks. */
export function looksAtSettings(use: Use, shows: (key: string) => boolean): void {
  use.look(async (use, { git }) => {
    const entries = entriesIn(await git(use.folder, 'config', '-z', '--list'));
    const text = entries
      .filter((entry) => shows(entry.split('\n')[0] ?? ''))
      .map((entry) => entry.replace('\n', '='))
      .join('\n');
    if (placedSecrets(new Source(text)).some(([from, to]) => to > from) || holdsSecretShape(text))
      printsSecret(use, "a password or token in git's settings");
  });
}

export const looksAtAddresses = (use: Use) => looksAtSettings(use, (key) => /^url\.|url$/.test(key));
