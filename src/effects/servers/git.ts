import type { KnownServer } from './description.js';
import { asGitIn } from './git-command.js';

const git = asGitIn('repo_path', ({ args, folder }) => folder(args.repo_path));

export const GIT: KnownServer = {
  tools: {
    git_status: git('', () => ['status']),
    'git_diff git_diff_unstaged git_diff_staged': git(
      'target',
      ({ target }) => ['diff', target],
      'context_lines',
    ),
    git_log: git('start_timestamp end_timestamp', () => ['log'], 'max_count'),
    git_show: git('revision', ({ revision }) => ['show', revision]),
    git_branch: git('contains not_contains', () => ['branch'], 'branch_type'),
    git_add: git('files', ({ files }) => ['add', '--', files]),
    git_commit: git('', () => ['commit'], 'message'),
    git_reset: git('', () => ['reset']),
    git_create_branch: git('branch_name base_branch', ({ branch_name }) => ['branch', branch_name]),
    git_checkout: git('branch_name', ({ branch_name }) => ['checkout', branch_name]),
  },
};
