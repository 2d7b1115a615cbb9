import { asList, asString, type JsonObject } from '../../base/json/values.js';
import { ALL_COMMON_EVENTS, mcpByPrefix, resultIn, typedIn } from '../common-format.js';
import { home } from '../files/places.js';
import type { HookClient, HookEvent, ToolEvent } from '../hook-client.js';
import { argumentsAt, folderAt, momentOf, textAt } from '../hook-input.js';

const EVENTS = {
  beforeSubmitPrompt: 'prompt',
  preToolUse: 'before',
  beforeShellExecution: 'before',
  beforeMCPExecution: 'before',
  postToolUse: 'after',
  postToolUseFailure: 'after',
} as const;

const FAIL_CLOSED = { failClosed: true };

function toolIn(input: JsonObject, event: string): ToolEvent {
  if (event === 'beforeShellExecution') return { name: 'Shell', args: { command: textAt(input, 'command') } };
  const name = textAt(input, 'tool_name');
  const args = argumentsAt(input, 'tool_input');
  if (event !== 'beforeMCPExecution')
    return { name, args, useId: asString(input.tool_use_id), mcp: mcpByPrefix('MCP:', name) };
  const mcp = { joined: name, tool: name, server: asString(input.mcp_server_name) };
  return { name: `MCP:${name}`, args, mcp };
}

function read(input: JsonObject, isOwnHook: boolean): HookEvent | undefined {
  const event = textAt(input, 'hook_event_name');
  const moment = momentOf({ ...EVENTS, ...ALL_COMMON_EVENTS }, event);
  // On Windows it writes "/c:/work".
  const workspace = asString(asList(input.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, '');
  const cwd = folderAt({ cwd: input.cwd || workspace || home() }, 'cwd');
  const place = { conversation: textAt(input, 'conversation_id'), cwd, workspace };
  if (moment === 'prompt') return { ...place, moment, text: typedIn(input) };
  const tool = toolIn(input, event);
  if (moment === 'after') {
    const result = resultIn(input, input.tool_output ?? input.error_message, event.endsWith('Failure'));
    return { ...place, moment, tool, result };
  }
  // Only `beforeMCPExecution` names the server.
  if (isOwnHook && tool.mcp && event === 'preToolUse') return undefined;
  return { ...place, moment, tool, mayRepeat: event === 'beforeShellExecution' };
}

export const CURSOR: HookClient = {
  name: 'cursor',
  events: EVENTS,
  // Its documentation names none.
  limitSeconds: 30,
  settings: {
    places: ['.cursor', '.cursor/hooks.json'],
    file: () => home('.cursor', 'hooks.json'),
    base: { version: 1 },
    item: ({ native, seconds }) => ({ command: native, timeout: seconds, ...FAIL_CLOSED }),
    failClosed: FAIL_CLOSED,
    afterwards: "This hook is built from Cursor's documentation, and has not been tried in Cursor.",
    unseen: 'files that you attach, Tab completions, and cloud agents',
  },
  sent: (input) => 'cursor_version' in input || 'conversation_id' in input,
  read,
  write(reply, { hook_event_name: event }) {
    if (reply.say === 'nothing') return event === 'beforeSubmitPrompt' ? { continue: true } : {};
    if (reply.say === 'allow') return { permission: 'allow' };
    return { permission: 'deny', user_message: reply.notice ?? reply.reason, agent_message: reply.reason };
  },
  // Were it to ignore an edit, the call that the approver did not want would run.
  takesEdit: () => false,
  subjectsOf: ({ name, args }) => (name === 'Shell' ? [args.command] : []),
  mcp: { separator: ':', spell: (name) => name },
};
