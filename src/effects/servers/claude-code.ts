import type { KnownServer } from './description.js';
import { runsLine, searchReach } from './shared.js';

const RUNNING = 'description timeout run_in_background';

export const CLAUDE_CODE: KnownServer = {
  relativeToCwd: true,
  tools: {
    'Bash PowerShell': {
      uses: 'command dangerouslyDisableSandbox',
      free: RUNNING,
      async more(use) {
        if (use.args.dangerouslyDisableSandbox) use.add({ kind: 'system', what: 'leaves the sandbox' });
        await runsLine(
          use,
          use.args.command,
          use.folder(),
          use.name === 'PowerShell' ? 'powershell' : undefined,
        );
      },
    },
    Read: { read: 'file_path', free: 'offset limit pages' },
    Write: { write: 'file_path', free: 'content' },
    // They answer with the lines around each edit.
    'Edit MultiEdit': {
      read: 'file_path',
      write: 'file_path',
      free: 'old_string new_string replace_all edits',
    },
    NotebookEdit: { write: 'notebook_path', free: 'cell_id new_source cell_type edit_mode' },
    'Glob LS': {
      uses: 'path',
      free: 'pattern ignore',
      more: ({ args, path, folder }) => path('read', args.path || folder()),
    },
    Grep: {
      uses: 'path glob',
      free: 'pattern output_mode type multiline head_limit offset context -A -B -C -n -i -o',
      more({ args, path, folder }) {
        const globs = String(args.glob ?? '')
          .split(/\s+/)
          .flatMap((glob) => (/\{.*\}/.test(glob) ? glob : glob.split(',')));
        path('read', args.path || folder(), { ...searchReach(globs, false), except: ['.git'] });
      },
    },
    WebFetch: { fetch: 'url', free: 'prompt' },
    WebSearch: {
      free: 'query allowed_domains blocked_domains',
      more: ({ add }) => add({ kind: 'fetch', what: 'a web search' }),
    },
    // The calls of a subagent are judged one by one.
    'Task Agent': { free: 'description prompt subagent_type model name resume max_turns run_in_background' },
    'TodoWrite TaskCreate TaskUpdate TaskGet TaskList': {
      free: 'todos taskId subject description activeForm status owner metadata addBlocks addBlockedBy',
    },
    'TaskOutput TaskStop BashOutput KillShell': { free: 'task_id bash_id shell_id block timeout filter' },
    'AskUserQuestion EnterPlanMode ExitPlanMode ToolSearch': {
      free: 'questions metadata plan planFilePath query max_results',
    },
  },
};
