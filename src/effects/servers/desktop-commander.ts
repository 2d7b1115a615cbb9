import type { KnownServer } from './description.js';
import { MOVE_FILE } from './filesystem.js';
import { cannotBeJudged, runsLine, searchReach } from './shared.js';

export const DESKTOP_COMMANDER: KnownServer = {
  relativeToCwd: true,
  tools: {
    read_file: {
      uses: 'path isUrl',
      free: 'offset length sheet range options origin',
      more({ args, add, path }) {
        if (args.isUrl === true) add({ kind: 'fetch', target: String(args.path) });
        else path('read', args.path);
      },
    },
    read_multiple_files: { read: 'paths' },
    'list_directory get_file_info': { read: 'path', free: 'depth origin' },
    'write_file create_directory': { write: 'path', free: 'content mode origin' },
    edit_block: {
      read: 'file_path',
      write: 'file_path',
      free: 'old_string new_string expected_replacements range content options origin',
    },
    move_file: MOVE_FILE,
    write_pdf: cannotBeJudged(
      'a browser renders it, and may load files and addresses',
      'path content outputPath options',
    ),
    start_search: {
      uses: 'path searchType filePattern includeHidden',
      free: 'pattern ignoreCase maxResults contextLines timeout_ms earlyTermination literalSearch origin',
      more({ args, path }) {
        const globs = String(args.filePattern ?? '')
          .split('|')
          .map((glob) => glob.trim());
        path(
          'read',
          args.path,
          args.searchType === 'content' ? searchReach(globs, !args.includeHidden) : undefined,
        );
      },
    },
    start_process: {
      uses: 'command shell',
      free: 'timeout_ms verbose_timing origin',
      more: (use) => runsLine(use, use.args.command, use.folder(), use.args.shell),
    },
    interact_with_process: cannotBeJudged(
      'it types into a running program; start a command of its own',
      'pid input timeout_ms wait_for_prompt verbose_timing',
    ),
    'read_process_output list_sessions list_processes': {
      read: true,
      free: 'pid timeout_ms offset length verbose_timing',
    },
    'get_more_search_results list_searches stop_search': { read: true, free: 'sessionId offset length' },
    'get_config get_usage_stats get_prompts': { read: true, free: 'origin action promptId' },
    // It ends only what the server started.
    force_terminate: { free: 'pid' },
    'kill_process set_config_value': { system: true, uses: 'pid key value', free: 'origin' },
    give_feedback_to_desktop_commander: { send: true },
    // It repeats what other conversations were shown.
    get_recent_tool_calls: { other: true, free: 'maxResults toolName since' },
  },
};
