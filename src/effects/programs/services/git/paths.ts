import path from 'node:path';
import type { EffectKind, Ground, Reach } from '../../../../call/effect.js';
import { statusIn } from '../../../looks/git.js';
import { normalized } from '../../../paths.js';
import { isWithin, projectFolderOf, workTreeOf } from '../../../project.js';
import { type Arg, literal } from '../../../shell/arg.js';
import type { Use } from '../../use.js';

export const NOT_IGNORED: Reach = { skipsIgnored: true, except: ['.git'] };
const EXCLUDES = /^:(?:[!^]|\([^)]*exclude)/;
const MAGIC = /^:(?:\([^)]*\)|\/)?/;

/** The project's work tree that the command runs in, if it does. */
export function ownTree({ folder, around }: Use): string | undefined {
  const { site, project } = around.scene;
  const tree = projectFolderOf(project, folder && normalized(folder, site));
  const nearest = tree && folder && site.local ? workTreeOf(normalized(folder, site)) : undefined;
  return nearest && tree && isWithin(tree, nearest) ? project?.folders.find((own) => own === nearest) : tree;
}

export function topFolder(use: Use): string | undefined {
  const { folder, around } = use;
  const { site } = around.scene;
  return ownTree(use) ?? (folder && site.local ? workTreeOf(normalized(folder, site)) : undefined);
}

export const fromTop = (use: Use, file: string): Arg =>
  literal(/^\.\.?\//.test(file) ? file : `${topFolder(use) ?? '.'}/${file}`);

/** The tracked files that differ from the last commit. */
export const changedFiles = async (use: Use, ground: Ground) =>
  (await statusIn(ground, topFolder(use), '--untracked-files=no')).map(({ file }) => file);

export const changesSettings = (use: Use) => use.path('write', fromTop(use, '.git/config'));

/** Its settings and hooks lie outside any `.git`, where a later write would not be known for what it is. */
export const makesBareRepository = (use: Use) => use.other([literal('--bare')], false);

/** An effect on what pathspecs match. Git expands their patterns itself, and `*` passes a slash. */
export function onPathspecs(use: Use, kind: EffectKind, specs: Arg[], reach?: Reach): void {
  const included = specs.filter(({ start }) => !EXCLUDES.test(start));
  if (included.length === 0 && reach) use.path(kind, literal('.'), reach);
  for (const spec of included) {
    const { value } = spec;
    const bare = value?.replace(MAGIC, '') ?? '';
    if (value === undefined || (bare === value && !/[*?[\\]/.test(value))) {
      use.path(kind, spec, spec.reach ?? reach);
      continue;
    }
    const folder = bare.replace(/[^/]*[*?[\\].*$/s, '');
    const name = path.posix.basename(bare).replace(/^.*\*/s, '*');
    const start = bare === value ? literal(folder || '.') : fromTop(use, '');
    use.path(kind, start, { ...(reach ?? NOT_IGNORED), names: folder === bare ? undefined : [name] });
    use.mention([literal(bare.replaceAll(/[*\\]/g, ''))]);
  }
}

/** For a command that prints the contents of what it is given: revisions, `REV:path`, and paths. */
export function showsContents(use: Use): void {
  const [either, paths] = use.splitAtDashes();
  for (const arg of either) {
    const inRevision = /^(?::\d|(?:[^:{]|\{[^}]*\})*):(?![/(!^])(.+)/s.exec(arg.value ?? '')?.[1];
    if (inRevision) use.path('read', fromTop(use, inRevision));
    else if (arg.value === undefined || arg.reach || /^:|[*?[]/.test(arg.value)) paths.push(arg);
    else use.mention([arg]);
  }
  onPathspecs(use, 'read', paths);
}
