import { createReadStream } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { home, movedBy } from '../../setup/places.js';
import type { HookClient } from '../client.js';
import { COMMON_EVENTS, commonItem, mcpByPrefix, readCommon, writeCommon } from './common.js';

/** Only the start of a session's transcript says which of Codex's programs it runs in. */
async function isAtTerminal(transcript: unknown): Promise<boolean> {
  const start = await text(createReadStream(String(transcript), { end: 4096 })).catch(() => '');
  return start.includes('"originator":"codex-tui"');
}

export const CODEX: HookClient = {
  name: 'codex',
  events: { ...COMMON_EVENTS, PermissionRequest: 'permission' },
  limitSeconds: 600,
  settings: {
    file: () => path.join(movedBy('CODEX_HOME', home('.codex')), 'hooks.json'),
    item: (command, moment) => commonItem(command.native, command, moment),
    afterwards: 'Codex skips hooks in silence until you trust them: start it, and do so in /hooks.',
    unseen: 'its web search, what it types into a running command, and which shell a command asks for',
  },
  sent: (input) => 'turn_id' in input,
  read: (input) => ({
    ...readCommon(input, (name) => mcpByPrefix('mcp__', name)),
    isUnseen: () => isAtTerminal(input.transcript_path),
  }),
  write(reply, input) {
    // Before a tool, it takes an allow with no edit for a fault of the hook.
    const isBare = reply.say === 'allow' && !reply.edited && input.hook_event_name === 'PreToolUse';
    return isBare ? undefined : writeCommon(reply, input);
  },
  // It runs the original when it cannot use an edit.
  takesEdit: ({ mcp, args }, edited) =>
    mcp !== undefined ||
    ('command' in args && typeof edited.command === 'string' && Object.keys(edited).length === 1),
  // Leave to reach one host is not what the rules were asked about.
  subjectsOf: ({ name, args, mcp }) =>
    String(args.description).startsWith('network-access')
      ? []
      : [[name, mcp ? args : (args.command ?? args)]],
  mcp: { separator: '__', spell: (name) => name.replace(/\W/g, '_') },
};
