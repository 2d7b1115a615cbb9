import { unjudged } from '../effect.js';
import { changesIn, UNREAD_PATCH } from '../patch.js';
import type { KnownServer } from './description.js';
import { runsLine, runsWords, searchReach } from './shared.js';

export const CODEX: KnownServer = {
  relativeToCwd: true,
  tools: {
    'Bash shell shell_command exec_command': {
      uses: 'command cmd workdir shell sandbox_permissions with_escalated_permissions',
      free: 'description justification prefix_rule login tty timeout_ms yield_time_ms max_output_tokens',
      async more(use) {
        const { command, cmd, workdir, shell, sandbox_permissions, with_escalated_permissions } = use.args;
        if (with_escalated_permissions || (sandbox_permissions ?? 'use_default') !== 'use_default')
          use.add({ kind: 'system', what: 'leaves the sandbox' });
        for (const given of cmd === undefined
          ? [command]
          : [cmd, ...(command === undefined ? [] : [command])])
          if (Array.isArray(given)) await runsWords(use, given, use.folder(workdir));
          else await runsLine(use, given, use.folder(workdir), shell);
      },
    },
    write_stdin: {
      uses: 'chars',
      free: 'session_id yield_time_ms max_output_tokens',
      more({ args, add }) {
        // With nothing to type it only waits for output, and Ctrl-C ends what the client started.
        if (args.chars && args.chars !== '\x03')
          add(unjudged('it types into a running program; start a command of its own'));
      },
    },
    apply_patch: {
      uses: 'command input',
      more({ args, add, path }) {
        const changes = changesIn([args.command, args.input].filter((text) => text !== undefined).join('\n'));
        if (!changes) add(unjudged(UNREAD_PATCH));
        for (const [kind, file] of changes ?? []) path(kind, file);
      },
    },
    view_image: { read: 'path', free: 'detail' },
    read_file: { read: 'file_path', free: 'offset limit mode indentation' },
    list_dir: { read: 'dir_path', free: 'offset limit depth' },
    grep_files: {
      uses: 'path include',
      free: 'pattern limit',
      more: ({ args, path, folder }) =>
        path('read', args.path || folder(), searchReach([String(args.include ?? '').trim()], true)),
    },
    'update_plan request_user_input': { free: 'plan explanation questions' },
    'spawn_agent send_input wait_agent resume_agent close_agent': {
      free: 'message agent_type model reasoning_effort fork_context id ids target targets interrupt timeout_ms',
    },
  },
};
