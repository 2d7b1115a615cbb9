import { CURRENT_BRANCH, literal, SOME_NAME } from '../../../shell/arg.js';
import { RUNS_CODE } from '../../common.js';
import type { Program, Programs } from '../../program.js';
import type { Use } from '../../use.js';
import { changing, discarding, discardingUnlessTried } from './common.js';
import { log, SHOWING } from './history.js';
import { deletesKeptBranches, discardsUnless, OWN_COMMITS, skipsKeptCommits } from './kept.js';
import { bringsIn } from './rewrites.js';
import { looksAtUncommitted } from './secrets.js';

const FILTERS = '-l --list --contains --no-contains --merged --no-merged --points-at';
const LISTING = `${FILTERS} -i --ignore-case --color --no-color --column --no-column`;
const BRANCH_CHANGES = '-d -D -m -M -c -C -u --delete --move --copy --set-upstream-to --unset-upstream';

export const MERGING = `-n -q -v --quiet --verbose --ff --no-ff --ff-only --squash --commit --no-commit --no-edit --stat --no-stat
  --log --signoff --no-verify --no-gpg-sign --autostash --no-autostash --allow-unrelated-histories`;
const SEQUENCE = '--continue --abort --skip --quit';
/** A strategy's name is that of a program. */
export const STRATEGY = '-s --strategy';

/** Both `--abort` and `--skip` reset the work tree. */
function combines(use: Use): void {
  if (use.has('--abort --skip')) use.discard('any conflicts that were resolved, and uncommitted changes');
  if (use.has(SEQUENCE)) return;
  if (use.has('--onto'))
    discardsUnless(use, skipsKeptCommits, 'the commits that it leaves out of this branch');
  const revisions = [...use.operands, ...use.values('--onto')];
  const asChanges = /^(?:cherry-pick|revert)$/.test(use.name.at(-1) ?? '');
  bringsIn(use, revisions.length > 0 ? revisions : [literal('@{upstream}')], { asChanges });
}

function branch(use: Use): void {
  const changes = use.has(BRANCH_CHANGES) || (use.operands.length > 0 && !use.has(FILTERS));
  use.here(changes ? 'write' : 'read');
  if (use.has('-D -M -C -f --force')) discardsUnless(use, deletesKeptBranches, OWN_COMMITS);
  if (use.args.length === 1 && use.has('--show-current')) use.output = CURRENT_BRANCH;
}

const EARLIER_COMMITS = 'the record of earlier commits';
const LOOSE_COMMITS = 'commits that no branch has';
const REFLOG: Program = { ...SHOWING, more: log };

/** The commands that make commits, or move branches and tags. */
export const REFS: Programs = {
  commit: changing(
    `-a -e -i -n -o -q -s -v -S* -u* --all --amend --edit --no-edit --allow-empty --allow-empty-message --no-verify --verify --quiet
    --signoff --verbose --only --include --dry-run --reset-author --gpg-sign --no-gpg-sign --no-post-rewrite --short`,
    {
      text: '-m -c -C --message --author --date --fixup --squash --trailer --cleanup --reuse-message --reedit-message',
      read: '-F -t --file --template --pathspec-from-file',
      more(use) {
        if (use.has('-a --all -i --include')) looksAtUncommitted(use, 'all');
        else looksAtUncommitted(use, use.operands.length > 0 ? 'named' : 'staged');
      },
    },
  ),
  branch: {
    flags: `${LISTING} ${BRANCH_CHANGES} -a -f -q -r -t -v --all --force --quiet --remotes --track --no-track --verbose --show-current --abbrev --no-abbrev`,
    text: '--format --sort',
    operands: 'text',
    more: branch,
  },
  tag: {
    flags: `${LISTING} -a -d -f -s -v -n* --annotate --delete --force --sign --no-sign --verify`,
    text: '-m -u --message --format --sort',
    read: '-F --file',
    operands: 'text',
    more(use) {
      use.here(use.operands.length > 0 && !use.has(`${FILTERS} -n -v --verify`) ? 'write' : 'read');
      if (use.has('-d --delete -f --force')) use.discard('a tag');
    },
  },
  merge: changing(`${MERGING} ${SEQUENCE}`, {
    text: '-m -X --message --strategy-option',
    read: '-F --file',
    code: STRATEGY,
    more: combines,
  }),
  rebase: changing(
    `${MERGING} ${SEQUENCE} -f -i -m -r --interactive --merge --rebase-merges --root --autosquash --no-autosquash --keep-base
    --fork-point --no-fork-point --update-refs --keep-empty --empty --force-rebase --reapply-cherry-picks --show-current-patch`,
    { text: '--onto -X --strategy-option', code: `-x --exec ${STRATEGY}`, more: combines },
  ),
  'cherry-pick revert': changing(
    `${SEQUENCE} -n -s -x --no-commit --no-edit --signoff --ff --allow-empty --keep-redundant-commits --no-gpg-sign`,
    {
      text: '-m -X --mainline --strategy-option',
      code: '--strategy',
      more: combines,
    },
  ),
  reflog: {
    syntax: 'none',
    commands: {
      'show list exists': REFLOG,
      'expire delete': discardingUnlessTried(EARLIER_COMMITS),
      drop: discarding(EARLIER_COMMITS),
    },
    more(use) {
      if (use.args[0] && use.args[0].value === undefined) use.doubt('name its command in a literal word');
      else use.nested.continueAs(REFLOG, use.args);
    },
  },
  'symbolic-ref': {
    flags: '-q --quiet --short',
    operands: 'text',
    more(use) {
      use.here(use.operands.length > 1 ? 'write' : 'read');
      if (use.operands.length === 1) use.output = SOME_NAME;
    },
  },
  'update-ref': discarding('commits that only this ref has'),
  prune: discardingUnlessTried(LOOSE_COMMITS),
  repack: discarding(LOOSE_COMMITS),
  gc: changing('-q --quiet --auto --aggressive --prune --no-prune', {
    more(use) {
      if (use.has('--prune')) use.discard(LOOSE_COMMITS);
    },
  }),
  'write-tree commit-tree mktree pack-refs': changing('--all', { text: '-m -p', read: '-F' }),
  notes: {
    text: '--ref',
    commands: {
      'list show': { operands: 'text', does: 'read' },
      'add append copy remove': changing('-f --force', { text: '-m --message', read: '-F --file' }),
    },
  },
  bisect: {
    commands: {
      'start good bad old new skip reset': changing('--first-parent --no-checkout', {
        more: (use) => bringsIn(use, [SOME_NAME]),
      }),
      'log terms': { does: 'read' },
      'run visualize view replay': RUNS_CODE,
    },
  },
};
