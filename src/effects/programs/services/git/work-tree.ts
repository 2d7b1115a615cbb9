import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Arg, literal } from '../../../shell/arg.js';
import type { Programs } from '../../program.js';
import type { Use } from '../../use.js';
import { changing, discarding } from './common.js';
import { cleans, removesTree, resetsHard } from './discards.js';
import { log, SHOWING, showsChanges } from './history.js';
import { discardsUnless, OWN_COMMITS, takesSideOfConflicts } from './kept.js';
import { addsTree } from './new-tree.js';
import { fromTop, makesBareRepository, NOT_IGNORED, onPathspecs } from './paths.js';
import { bringsIn, emptiesTree, swapsChanges } from './rewrites.js';
import { looksAtUncommitted } from './secrets.js';

const UNCOMMITTED = 'uncommitted changes';
const SIDES = '--ours --theirs';
const FROM_FILE = '--pathspec-from-file';

function overwrites(use: Use, paths: Arg[]): void {
  onPathspecs(use, 'write', paths);
  const what = `any uncommitted changes in ${paths.map(({ value }) => value ?? '…').join(', ')}`;
  if (use.has(SIDES) && paths.length > 0) discardsUnless(use, takesSideOfConflicts, what);
  else use.discard(what);
}

/** `git checkout NAME` overwrites a file of that name where there is no such branch. */
function mayBePath(use: Use, arg: Arg): boolean {
  const file = use.locate(arg);
  if (!file || arg.reach || !use.around.scene.site.local) return true;
  return /^[.:/]|[*?[\\\s]|\/\.|\/$|\.(?!x$)[a-z]\w*$/i.test(arg.start) || existsSync(file);
}

function switches(use: Use): void {
  if (use.has('-f --force --discard-changes -p --patch')) use.discard(UNCOMMITTED);
  if (use.has('-B -C --force-create')) use.discard('the commits of any branch that has this name');
}

function checkout(use: Use): void {
  const [[first, ...others], paths] = use.splitAtDashes();
  const namesRevision = paths.length + others.length > 0 || use.has('-b -B --orphan --detach -t --track');
  if (use.has(SIDES) && use.operands.length === 0) use.discard(UNCOMMITTED);
  // No revision goes with a side, so the first word is a path too.
  if (first && (use.has(SIDES) || (!namesRevision && mayBePath(use, first)))) paths.push(first);
  if (paths.length + others.length > 0) overwrites(use, [...others, ...paths]);
  else if (first) bringsIn(use, [first]);
  switches(use);
}

/** What is staged or stashed can be printed and pushed with no mention of its name. */
function takesIn(use: Use, specs: Arg[], withIgnored: boolean, kind: 'read' | 'delete' = 'read'): void {
  const reach = { ...NOT_IGNORED, skipsIgnored: !withIgnored, skipsTracked: true };
  onPathspecs(use, kind, specs.length > 0 ? specs : [fromTop(use, '')], reach);
}

const STASH_PUSH = changing(
  '-a -k -q -u -S --all --keep-index --no-keep-index --quiet --include-untracked --staged',
  {
    text: '-m --message',
    code: FROM_FILE,
    more(use) {
      swapsChanges(use);
      looksAtUncommitted(use, 'all');
      if (use.has('-a --all -u --include-untracked'))
        for (const kind of ['read', 'delete'] as const)
          takesIn(use, use.name.at(-1) === 'save' ? [] : use.operands, use.has('-a --all'), kind);
    },
  },
);

/** The commands that change files or the index. */
export const WORK_TREE: Programs = {
  'add stage': changing(
    '-A -f -n -N -p -u -v --all --force --dry-run --intent-to-add --patch --update --verbose --renormalize --ignore-errors --chmod --sparse',
    {
      code: FROM_FILE,
      more(use) {
        if (!use.has('-u --update -n --dry-run')) takesIn(use, use.operands, use.has('-f --force'));
        if (!use.has('-n --dry-run')) looksAtUncommitted(use, 'named');
      },
    },
  ),
  checkout: changing(
    '-f -p -q -t --force --patch --quiet --track --no-track --detach --ours --theirs --guess --no-guess',
    {
      text: '-b -B --orphan',
      code: `${FROM_FILE} -m --merge --conflict`,
      more: checkout,
    },
  ),
  switch: changing(
    '-d -f -m -q -t --detach --force --discard-changes --merge --quiet --track --no-track --guess --no-guess',
    {
      text: '-c -C --create --force-create --orphan',
      more(use) {
        switches(use);
        if (use.has('--orphan')) emptiesTree(use);
        if (use.operands.length > 0) bringsIn(use, use.operands);
      },
    },
  ),
  restore: changing('-m -p -q -S -W --merge --patch --quiet --staged --worktree --ours --theirs', {
    text: '-s --source',
    code: FROM_FILE,
    more(use) {
      if (!use.has('-S --staged') || use.has('-W --worktree')) overwrites(use, use.operands);
    },
  }),
  reset: changing('-N -p -q --soft --mixed --hard --merge --keep --patch --quiet', {
    more(use) {
      if (use.has('--hard --merge')) resetsHard(use, use.operands[0]);
      else if (use.has('--keep') && use.operands[0]) use.discard(OWN_COMMITS);
      if (use.has('--hard --merge --keep') && use.operands[0]) bringsIn(use, [use.operands[0]]);
    },
  }),
  clean: {
    flags: '-d -f -i -n -q -x -X --force --dry-run --quiet',
    text: '-e --exclude',
    code: '--no-dry-run',
    operands: 'text',
    more(use) {
      if (use.has('-n --dry-run')) return use.here('read');
      onPathspecs(use, 'delete', use.operands, {
        ...NOT_IGNORED,
        skipsIgnored: !use.has('-x -X'),
        skipsTracked: true,
      });
      cleans(use);
    },
  },
  rm: changing('-f -n -q -r --force --dry-run --quiet --cached --ignore-unmatch', {
    code: `${FROM_FILE} --no-cached`,
    more(use) {
      if (use.has('--cached')) return;
      onPathspecs(use, 'delete', use.operands, use.has('-r') ? NOT_IGNORED : undefined);
      if (use.has('-f --force')) use.discard(UNCOMMITTED);
    },
  }),
  mv: changing('-f -k -n -v --force --dry-run --verbose', {
    more(use) {
      const [to, sources] = [use.operands.at(-1), use.operands.slice(0, -1)];
      for (const source of sources) {
        use.path('read', source, {});
        use.path('delete', source, {}, { movesTo: to && use.locate(to) });
        if (to?.value === undefined) continue;
        const reach = { from: use.locate(source) };
        use.path('write', to, reach);
        // The destination may be a folder.
        use.path('write', literal(`${to.value}/${path.basename(source.start)}`), reach);
      }
      if (to && to.value === undefined) use.path('write', to);
      if (use.has('-f --force')) use.discard('a file that is at the destination');
    },
  }),
  stash: {
    syntax: 'none',
    commands: {
      'push save': STASH_PUSH,
      'pop apply branch create store': changing('-q --quiet --index', {
        text: '-m --message',
        more: swapsChanges,
      }),
      list: { ...SHOWING, more: log },
      show: { ...SHOWING, flags: `${SHOWING.flags} --include-untracked`, more: showsChanges },
      'drop clear': discarding('stashed changes'),
    },
    more(use) {
      if (use.args.some(({ start }, at) => at === 0 && !start.startsWith('-')))
        use.doubt('name its command in a literal word');
      else use.nested.continueAs(STASH_PUSH, use.args);
    },
  },
  worktree: {
    commands: {
      list: { flags: '-v -z --porcelain --verbose', does: 'read' },
      add: changing(
        '-d -f -q --detach --force --quiet --checkout --no-checkout --lock --orphan --track --no-track',
        {
          text: '-b -B --reason',
          more(use) {
            if (use.operands[0]) addsTree(use, use.operands[0], use.operands[1]);
            if (use.has('-B')) switches(use);
          },
        },
      ),
      remove: changing('-f --force', {
        more(use) {
          for (const tree of use.operands) removesTree(use, tree);
        },
      }),
      move: changing('', {
        more(use) {
          const [tree, to] = use.operands;
          if (to) use.path('write', to, undefined, { checksOut: true });
          if (tree && to) use.path('delete', tree, tree.reach, { movesTo: use.locate(to) });
        },
      }),
      'prune lock unlock repair': changing('-n -v --dry-run --verbose', { text: '--reason' }),
    },
  },
  'checkout-index': discarding(UNCOMMITTED),
  // With no option it changes only the index, as a mixed reset does.
  'read-tree': {
    ...discarding(UNCOMMITTED),
    more(use) {
      if (use.args.some(({ value }) => value === undefined || value.startsWith('-')))
        use.discard(UNCOMMITTED);
    },
  },
  'update-index': changing(
    '-q --refresh --really-refresh --assume-unchanged --no-assume-unchanged --skip-worktree --no-skip-worktree --chmod --add',
    {
      operands: 'read',
    },
  ),
  'hash-object': {
    flags: '-w --stdin --no-filters',
    text: '-t',
    code: '--stdin-paths',
    operands: 'read',
    more: (use) => use.here(use.has('-w') ? 'write' : 'read'),
  },
  init: {
    flags: '-q --quiet --bare',
    text: '-b --initial-branch --object-format',
    code: '--template --separate-git-dir',
    operands: 'write',
    more(use) {
      if (use.operands.length === 0) use.here('write');
      if (use.has('--bare')) makesBareRepository(use);
    },
  },
};
