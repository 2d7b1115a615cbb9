// Commands that may lose work, and lose none where git keeps it in another place.
import path from 'node:path';
import type { Ground } from '../../../../call/effect.js';
import { entriesIn } from '../../../looks/git.js';
import { entryAt } from '../../../project.js';
import { exactly } from '../../../shell/arg.js';
import { namesIn } from '../../../tables.js';
import type { Use } from '../../use.js';
import { currentBranch, earlierChanges, mayHaveSwitched, mayNameAnother } from './state.js';

export const OWN_COMMITS = 'any commits that only this branch has';

const BRANCH = /^\w[\w./+#-]*$/;
/** These give a branch no commit that it alone would have. */
const ADDS_NO_WORK =
  /^git (?:checkout|switch|pull|fetch|worktree (?:remove|prune)|branch (?:-[dD]|--delete))(?: |$)/;
const LEAVES_CONFLICTS = /^git (?:add|(?:checkout|restore) --(?:ours|theirs)) /;

const hasOnly = (use: Use, names: string) =>
  use.invocation.options.every(({ name }) => namesIn(names).includes(name));

/** Where the project is gone there is nothing to lose, and nothing to look at. */
const isGone = ({ folder, around }: Use) => around.scene.project?.isGone && folder && !entryAt(folder);

const earlierCommands = (use: Use, ground: Ground) =>
  earlierChanges(use, ground).map(({ command = [] }) => command.map((word) => word ?? '?').join(' '));

/** The refs in these places that have a commit, without those that only stand for another. */
async function holdersOf(commit: string, { folder }: Use, { git }: Ground, places: string[]) {
  const asked = ['--format=%(if)%(symref)%(then)%(else)%(refname)%(end)', `--contains=${commit}`];
  return namesIn(await git(folder, 'for-each-ref', ...asked, ...places));
}

/** Whether it deletes only branches whose commits are all on a branch or a tag that stays. */
export async function deletesKeptBranches(use: Use, ground: Ground): Promise<boolean> {
  const names = use.operands.map((operand) => exactly(operand) ?? '');
  const earlier = earlierCommands(use, ground);
  if (
    !use.has('-d -D --delete') ||
    !hasOnly(use, '-d -D -f -q --delete --force --quiet') ||
    names.length === 0 ||
    !names.every((name) => BRANCH.test(name)) ||
    !earlier.every((command) => ADDS_NO_WORK.test(command))
  )
    return false;
  const deletedBefore = earlier.filter((command) => command.startsWith('git branch')).flatMap(namesIn);
  // Some file systems take names in any letter case for the same branch.
  const gone = [...names, ...deletedBefore].map((name) => `refs/heads/${name}`.toLowerCase());
  const mayHavePruned = earlier.some((command) =>
    /^git (?:pull|fetch)|^git branch.* -(?:\w*r|-rem)/.test(command),
  );
  const places = ['refs/heads', 'refs/tags', ...(mayHavePruned ? [] : ['refs/remotes'])];
  for (const name of names) {
    const holders = await holdersOf(`refs/heads/${name}`, use, ground, places);
    if (holders.every((holder) => gone.includes(holder.toLowerCase()))) return false;
  }
  return true;
}

/** Whether the commits that `rebase --onto` leaves out are on another branch or a tag. */
export async function skipsKeptCommits(use: Use, ground: Ground): Promise<boolean> {
  const [upstream, named] = use.operands.map(exactly);
  if (use.operands.length === 0 || isGone(use)) return true;
  if (!upstream || mayNameAnother(upstream, use, ground)) return false;
  const holders = await holdersOf(upstream, use, ground, ['refs/heads', 'refs/tags', 'refs/remotes']);
  const branch = use.operands[1] || mayHaveSwitched(use, ground) ? named : await currentBranch(use, ground);
  const mayBeRebased = (ref: string) =>
    branch ? ref === `refs/heads/${branch}` : ref.startsWith('refs/heads/');
  return holders.length > 1 || !holders.every(mayBeRebased);
}

/** Whether it takes one side of files that are each in conflict. Git keeps both sides until they are added. */
export async function takesSideOfConflicts(use: Use, ground: Ground): Promise<boolean> {
  const { folder } = use;
  const files = use.operands.map((operand) => exactly(operand) ?? '');
  if (
    !folder ||
    !hasOnly(use, '-q --quiet --ours --theirs') ||
    !files.every((file) => /^[^:*?[\\][^*?[\\]*$/.test(file)) ||
    !earlierCommands(use, ground).every((command) => LEAVES_CONFLICTS.test(command))
  )
    return false;
  if (isGone(use)) return true;
  const entries = entriesIn(await ground.git(folder, 'ls-files', '-z', '--unmerged', '--', ...files));
  const inConflict = entries.map((entry) => path.resolve(folder, entry.slice(entry.indexOf('\t') + 1)));
  return files.every((file) => inConflict.includes(path.resolve(folder, file)));
}

/** Work is lost, unless a look at the repository shows that it is kept. */
export function discardsUnless(
  use: Use,
  isKept: (use: Use, ground: Ground) => Promise<boolean>,
  what: string,
) {
  use.look(async (use, ground) => {
    if (!(await isKept(use, ground))) use.discard(what);
  }, 'write');
}
