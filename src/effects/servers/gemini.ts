import { unjudged } from '../effect.js';
import type { KnownServer, KnownTool } from './description.js';
import { listsFolder, runsLine, searchesWeb, searchReach } from './shared.js';

const TOOLS: Record<string, KnownTool> = {
  run_shell_command: {
    uses: 'command dir_path',
    remarks: 'description',
    free: 'is_background delay_ms',
    more: (use) => runsLine(use, use.args.command, use.folder(use.args.dir_path)),
  },
  read_file: { read: 'file_path', free: 'start_line end_line' },
  write_file: { write: 'file_path', free: 'content' },
  // Its `instruction` guides a model that mends an edit which does not fit.
  replace: {
    read: 'file_path',
    write: 'file_path',
    free: 'instruction old_string new_string allow_multiple',
  },
  'list_directory glob': listsFolder(
    'dir_path',
    'pattern ignore file_filtering_options case_sensitive respect_git_ignore respect_gemini_ignore',
  ),
  'grep_search search_file_content': {
    uses: 'dir_path include_pattern no_ignore',
    free: 'pattern exclude_pattern names_only case_sensitive fixed_strings context after before max_matches_per_file total_max_matches',
    more: ({ args, path, folder }) =>
      path('read', args.dir_path || folder(), {
        ...searchReach([String(args.include_pattern ?? '')], false),
        skipsIgnored: !args.no_ignore,
      }),
  },
  web_fetch: {
    uses: 'prompt url',
    more({ args, add }) {
      // It fetches every word of the prompt that is a URL.
      const urls = `${args.url ?? ''} ${args.prompt ?? ''}`
        .split(/\s+/)
        .filter((word) => word.includes('://'));
      if (urls.length === 0) add(unjudged('give an http or https URL'));
      for (const target of urls) add({ kind: 'fetch', target });
    },
  },
  google_web_search: searchesWeb('query'),
  // The calls of a subagent are judged one by one.
  invoke_agent: { free: 'agent_name prompt' },
  'update_topic write_todos ask_user enter_plan_mode exit_plan_mode activate_skill complete_task': {
    free: 'title summary strategic_intent todos questions reason plan_filename name result',
  },
  'list_background_processes read_background_output': { free: 'pid lines delay_ms' },
};

export const GEMINI: KnownServer = {
  relativeToCwd: true,
  tools: Object.fromEntries(
    Object.entries(TOOLS).map(([names, tool]) => [
      names,
      { ...tool, free: `${tool.free} wait_for_previous` },
    ]),
  ),
};
