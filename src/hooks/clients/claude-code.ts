import path from 'node:path';
import { asObject, asString } from '../../json/values.js';
import { home, movedBy } from '../../setup/places.js';
import type { HookClient } from '../client.js';
import { COMMON_EVENTS, commonItem, mcpByPrefix, readCommon, underscored, writeCommon } from './common.js';

/** Their permission prompt is the question that they put to the user. */
const DIALOGS = ['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode'];

const ASKING_MODES = ['default', 'acceptEdits', 'plan', 'auto', 'bypassPermissions'];

/** Headless, it takes an ask for a refusal. */
const isAtTerminal = () =>
  process.env.CLAUDE_CODE_SESSION_ATTENDED === '1' && process.env.CLAUDE_CODE_ENTRYPOINT === 'cli';

export const CLAUDE_CODE: HookClient = {
  name: 'claude-code',
  events: { ...COMMON_EVENTS, PostToolUseFailure: 'after' },
  limitSeconds: 600,
  settings: {
    file: () => path.join(movedBy('CLAUDE_CONFIG_DIR', home('.claude')), 'settings.json'),
    // On Windows it runs hooks in Git Bash.
    item: (command, moment) => commonItem(command.posix, command, moment),
    isOff: (root) => root.disableAllHooks === true,
    unseen: 'files that you name with @, commands that you start with !, and sessions started with --bare',
  },
  sent: (input) => 'prompt_id' in input,
  read(input) {
    const { name: server, source } = asObject(input.mcp_server);
    const event = readCommon(input, (name) => {
      const hint = mcpByPrefix('mcp__', name);
      return hint && { ...hint, server: asString(server), scope: asString(source) };
    });
    // It also submits tagged reports of background tasks, and the user has typed nothing in those.
    if (event.moment === 'prompt' && /^\s*<[a-z]/.test(event.text)) return { ...event, text: '' };
    if (event.moment !== 'before') return event;
    return {
      ...event,
      canAsk: isAtTerminal() && ASKING_MODES.includes(String(input.permission_mode)),
      keepsOwnChecks: input.permission_mode === 'plan' || DIALOGS.includes(event.tool.name),
    };
  },
  write: writeCommon,
  shell() {
    const { CLAUDE_CODE_SHELL, SHELL = '' } = process.env;
    if (process.platform === 'win32') return 'bash';
    return (['bash', 'zsh'] as const).find((name) => name === path.basename(CLAUDE_CODE_SHELL ?? SHELL));
  },
  takesEdit: () => true,
  mcp: { separator: '__', spell: underscored },
};
