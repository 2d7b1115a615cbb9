import { type Effect, unjudged } from '../../call/effect.js';
import { GITHUB as HOST, readsForge, writesForge } from '../forge.js';
import type { KnownServer, KnownTool, ToolUse } from './description.js';

const SUBJECT = `method issue_number pullNumber pull_number discussionNumber alertNumber comment_id commentId commit_id commitID
  resource_id run_id job_id gist_id notificationID tag name ref sha branch path`;
const FILTERS = `page perPage per_page after before since until sort order orderBy direction state labels fields field_filters base
  head author query q filter category detail severity tool_name minimal_output recursive tree_sha path_filter start_line end_line
  failed_only return_content tail_lines includeReplies workflow_jobs_filter workflow_runs_filter user username org team_slug`;
const CONTENT = `title body labels assignees reviewers milestone type state state_reason duplicate_of issue_fields base head draft
  maintainer_can_modify event comments line startLine side startSide subjectType reaction threadId from_branch sub_issue_id
  after_id before_id replace_parent expectedHeadSha expected_head_sha commit_title commit_message merge_method
  content issue_type confidence is_suggestion rationale`;
const words = (text: string) => text.replaceAll(/\s+/g, ' ');

/** A tool goes by the command `gh TOOL`, so that one rule can cover the forge however it is reached. */
function onForge(effectOf: typeof readsForge, free: string, more?: Partial<Effect>): KnownTool {
  return {
    uses: words(`owner repo ${SUBJECT}`),
    free: words(free),
    more({ name, args, add, scene }: ToolUse) {
      const names = [args.owner, args.repo].filter((part) => part !== undefined).map(String);
      // The older server puts these into the request's path as they are.
      const leaves = [...names, args.path, args.branch].some((part) =>
        /(?:^|[\\/])\.\.(?:[\\/]|$)|%2e|[\t\r\n]/i.test(String(part)),
      );
      if (leaves || names.some((part) => !/^[\w.-]+$/.test(part)))
        add(unjudged('give a plain owner, repository and path'));
      add({
        ...effectOf([HOST, ...names].join('/').toLowerCase(), scene.project),
        command: ['gh', name],
        prefix: 2,
        ...more,
      });
    },
  };
}

const EACH_TIME = { prefix: undefined, known: false };

/** GitHub's own server, and the reference server that it replaced. */
export const GITHUB: KnownServer = {
  returns: 'untrusted',
  tools: {
    [`actions_get actions_list get_code_scanning_alert get_commit get_dependabot_alert get_discussion get_discussion_comments
      get_file_blame get_file_contents get_gist get_issue get_issue_comments get_job_logs get_label get_latest_release get_me
      get_notification_details get_pull_request get_pull_request_comments get_pull_request_diff get_pull_request_files
      get_pull_request_reviews get_pull_request_status get_release_by_tag get_repository_tree get_tag get_team_members get_teams
      issue_dependency_read issue_read list_branches list_code_scanning_alerts list_commits list_dependabot_alerts
      list_discussion_categories list_discussions list_gists list_issue_fields list_issue_types list_issues list_label
      list_notifications list_pull_requests list_releases list_starred_repositories list_tags pull_request_read search_code
      search_commits search_issues search_orgs search_pull_requests search_repositories search_users`]:
      onForge(readsForge, FILTERS),
    [`add_comment_to_pending_review add_issue_comment add_pull_request_review_comment add_reply_to_pull_request_comment create_branch
      create_issue create_pull_request create_pull_request_review issue_write merge_pull_request pull_request_review_write
      request_copilot_review request_pull_request_reviewers sub_issue_write submit_pending_pull_request_review update_issue
      update_pull_request update_pull_request_branch add_sub_issue remove_sub_issue reprioritize_sub_issue add_issue_reaction
      add_issue_comment_reaction add_pull_request_review_comment_reaction delete_pending_pull_request_review update_issue_assignees
      update_issue_body update_issue_labels update_issue_milestone update_issue_state update_issue_title update_issue_type
      update_pull_request_body update_pull_request_draft_state update_pull_request_state update_pull_request_title`]:
      onForge(writesForge, CONTENT),
    // These can change what runs on the forge, or publish text outside the repository.
    'create_or_update_file push_files delete_file actions_run_trigger': onForge(
      writesForge,
      'content message files workflow_id inputs',
      EACH_TIME,
    ),
    'create_gist update_gist create_repository fork_repository': onForge(
      writesForge,
      'content description filename public private organization autoInit',
      EACH_TIME,
    ),
    delete_repository: { ...onForge(writesForge, '', EACH_TIME), discard: true },
    'get_secret_scanning_alert list_secret_scanning_alerts': {
      uses: 'owner repo',
      free: 'alertNumber resolution secret_type state page perPage',
      more: ({ add }) => add({ kind: 'read', command: ['printenv'], what: 'leaked secrets' }),
    },
  },
};
