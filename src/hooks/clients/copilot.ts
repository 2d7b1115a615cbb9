import path from 'node:path';
import { PROGRAM } from '../../about.js';
import { changesIn } from '../../effects/patch.js';
import { asObject, asString, type JsonObject } from '../../json/values.js';
import { home, movedBy } from '../../setup/places.js';
import type { HookClient, HookEvent, Moment, ToolEvent } from '../client.js';
import { argumentsAt, folderAt, momentOf, textAt } from '../input.js';
import { ALL_COMMON_EVENTS, resultIn, underscored, writeCommon } from './common.js';

/** What it calls its tools when it runs a hook that was written for Claude Code. */
const OWN_NAMES: Record<string, string> = {
  Bash: process.platform === 'win32' ? 'powershell' : 'bash',
  Read: 'view',
  Write: 'create',
  Edit: 'edit',
  Grep: 'grep',
  Glob: 'glob',
  WebFetch: 'web_fetch',
  WebSearch: 'web_search',
  AskUserQuestion: 'ask_user',
  TodoWrite: 'update_todo',
  Agent: 'task',
};
const DIALOGS = ['ask_user', 'exit_plan_mode'];

/** Its own form does not name the event. */
function momentIn(input: JsonObject): Moment {
  if ('hook_event_name' in input) return momentOf(ALL_COMMON_EVENTS, textAt(input, 'hook_event_name'));
  if (input.hookName === 'permissionRequest') return 'permission';
  if ('toolResult' in input || 'error' in input) return 'after';
  return 'prompt' in input && !('toolName' in input) ? 'prompt' : 'before';
}

function toolIn(input: JsonObject): ToolEvent {
  const key = ['toolInput', 'tool_input'].find((name) => name in input) ?? 'toolArgs';
  const given = textAt(input, 'tool_name' in input ? 'tool_name' : 'toolName');
  const patch = asString(input[key]);
  if (patch?.trimStart().startsWith('*** Begin Patch'))
    return { name: 'apply_patch', args: { input: patch } };
  const name = (key === 'tool_input' && Object.hasOwn(OWN_NAMES, given) && OWN_NAMES[given]) || given;
  // None of its own tools has a hyphen in its name.
  return { name, args: argumentsAt(input, key), mcp: /[-/]/.test(name) ? { joined: name } : undefined };
}

function read(input: JsonObject): HookEvent {
  const moment = momentIn(input);
  const conversation = textAt(input, 'session_id' in input ? 'session_id' : 'sessionId');
  const place = { conversation, cwd: folderAt(input, 'cwd') };
  if (moment === 'prompt') return { ...place, moment, text: asString(input.prompt) ?? '' };
  const tool = toolIn(input);
  if (moment !== 'after') return { ...place, moment, tool, keepsOwnChecks: DIALOGS.includes(tool.name) };
  const result = asObject(input.toolResult ?? input.tool_result);
  const value = result.textResultForLlm ?? result.text_result_for_llm ?? input.error;
  const failed = (result.resultType ?? result.result_type) !== 'success';
  return { ...place, moment, tool, result: resultIn(input, value, failed) };
}

export const COPILOT: HookClient = {
  name: 'copilot',
  events: {
    userPromptSubmitted: 'prompt',
    preToolUse: 'before',
    permissionRequest: 'permission',
    postToolUse: 'after',
    postToolUseFailure: 'after',
  },
  limitSeconds: 30,
  settings: {
    file: () => path.join(movedBy('COPILOT_HOME', home('.copilot')), 'hooks', `${PROGRAM}.json`),
    base: { version: 1 },
    item: ({ posix, powershell, seconds }) => ({
      type: 'command',
      bash: posix,
      powershell,
      timeoutSec: seconds,
    }),
    isOff: (root) => root.disableAllHooks === true,
    unseen: 'files that you name with @, and commands that you start with !',
  },
  sent: (input) =>
    'hook_event_name' in input
      ? 'timestamp' in input &&
        (process.env.COPILOT_CLI !== undefined || Object.hasOwn(OWN_NAMES, String(input.tool_name)))
      : 'sessionId' in input,
  read,
  write(reply, input) {
    const common = 'hook_event_name' in input ? writeCommon(reply, input) : undefined;
    if (reply.say === 'nothing') return reply.note ? { ...common, additionalContext: reply.note } : undefined;
    if (momentIn(input) === 'permission') return { ...common, behavior: reply.say };
    return {
      ...common,
      permissionDecision: reply.say,
      permissionDecisionReason: reply.reason,
      modifiedArgs: reply.say === 'allow' ? reply.edited : undefined,
    };
  },
  takesEdit: ({ name }) => name !== 'apply_patch',
  subjectsOf({ name, args, mcp }) {
    if (mcp) return [[name.replace('/', '-'), args]];
    if (name === 'apply_patch')
      return (changesIn(String(args.input)) ?? []).map(([, file]) => ['edit', file]);
    const subject = args.command ?? args.file_path ?? args.path ?? args.url;
    return subject === undefined ? [] : [[name === 'create' ? 'edit' : name, subject]];
  },
  mcp: { separator: '-', spell: underscored, builtIn: ['github-mcp-server'] },
};
