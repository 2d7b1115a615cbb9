import type { KnownServer } from './description.js';
import { asGitIn } from './git-command.js';

/** A relative path starts from a folder that an earlier call chose, which is not known here. */
const git = asGitIn('path', ({ args, folder }) =>
  /^(?:[a-z]:)?[\\/]/i.test(String(args.path)) ? folder(args.path) : undefined,
);

const BRANCH_MODES: Record<string, string> = { delete: '-d', rename: '-m' };

/** `@cyanheads/git-mcp-server`. */
export const GIT_MCP_SERVER: KnownServer = {
  tools: {
    git_status: git('', () => ['status'], 'includeUntracked'),
    git_changelog_analyze: git('sinceTag branch', () => ['log'], 'reviewTypes maxCommits maxTags'),
    git_reflog: git('ref', (a) => ['reflog', a.ref], 'maxCount'),
    git_log: git(
      'branch filePath patch',
      (a) => ['log', a.patch && '-p', a.branch, '--', a.filePath],
      'maxCount skip since until author grep oneline stat showSignature',
    ),
    git_show: git(
      'object filePath',
      (a) => ['show', a.filePath ? `${a.object}:${a.filePath}` : a.object],
      'format stat',
    ),
    git_blame: git('filePath', (a) => ['blame', '--', a.filePath], 'startLine endLine ignoreWhitespace'),
    git_diff: git(
      'source target paths includeUntracked',
      // Untracked files are printed whole.
      (a) =>
        a.includeUntracked
          ? ['grep', '--untracked', '-e', '.', a.source, a.target, '--', '.', a.paths]
          : ['diff', a.source, a.target, '--', a.paths],
      'staged nameOnly stat contextLines autoExclude',
    ),
    git_add: git('paths all force', (a) => ['add', a.force && '-f', '--', a.all && ':/', a.paths], 'update'),
    git_commit: git(
      'filesToStage',
      (a) =>
        Array.isArray(a.filesToStage) && a.filesToStage.length > 0
          ? ['add', '--', a.filesToStage]
          : ['commit'],
      'message author amend allowEmpty noVerify',
    ),
    git_branch: git(
      'mode branchName newBranchName startPoint force merged noMerged',
      (a) => ['branch', BRANCH_MODES[String(a.mode)], a.force && '-f', a.branchName, a.newBranchName],
      'all remote limit',
    ),
    git_tag: git(
      'mode tagName commit force',
      (a) => ['tag', a.mode === 'delete' && '-d', a.mode === 'verify' && '-v', a.force && '-f', a.tagName],
      'message annotated limit',
    ),
    git_checkout: git(
      'target createBranch force paths',
      (a) => ['checkout', a.force && '-f', a.createBranch && '-b', a.target, '--', a.paths],
      'track',
    ),
    git_reset: git(
      'mode target paths',
      (a) => ['reset', `--${a.mode ?? 'mixed'}`, a.target, '--', a.paths],
      'confirmed',
    ),
    git_clean: git(
      'dryRun ignored',
      (a) => ['clean', a.dryRun === true && '-n', a.ignored && '-x'],
      'force directories',
    ),
    git_stash: git(
      'mode stashRef includeUntracked',
      (a) => ['stash', a.mode, a.includeUntracked && '-u'],
      'message keepIndex limit',
    ),
    git_merge: git('branch strategy', (a) => ['merge', a.branch], 'noFastForward squash message abort'),
    git_rebase: git('upstream branch onto', (a) => ['rebase', a.upstream], 'mode interactive preserve'),
    git_cherry_pick: git(
      'commits strategy',
      (a) => ['cherry-pick', a.commits],
      'noCommit continueOperation abort mainline signoff',
    ),
    git_worktree: git(
      'mode worktreePath newPath branch commitish force',
      (a) => ['worktree', a.mode ?? 'list', a.force && '--force', a.worktreePath, a.newPath],
      'detach verbose dryRun',
    ),
    git_remote: git(
      'mode name url newName',
      (a) => ['remote', a.mode !== 'list' && a.mode, a.name, a.url],
      'push',
    ),
    git_fetch: git('remote', (a) => ['fetch', a.remote], 'prune tags depth'),
    git_pull: git('remote branch', (a) => ['pull', a.remote ?? 'origin', a.branch], 'rebase fastForwardOnly'),
    git_push: git(
      'remote branch remoteBranch force forceWithLease delete',
      (a) => [
        'push',
        (a.force || a.forceWithLease) && '-f',
        a.delete && '-d',
        a.remote ?? 'origin',
        a.branch,
        a.remoteBranch,
      ],
      'setUpstream tags dryRun confirmed',
    ),
    git_clone: git('url branch', (a) => ['clone', a.url, '.'], 'depth bare mirror'),
    git_init: git('initialBranch', () => ['init'], 'bare'),
    git_set_working_dir: git(
      'initializeIfNotPresent',
      (a) => [a.initializeIfNotPresent ? 'init' : 'status'],
      'validateGitRepo',
    ),
    'git_clear_working_dir git_wrapup_instructions': {
      read: true,
      free: 'confirm acknowledgement createTag',
    },
  },
};
