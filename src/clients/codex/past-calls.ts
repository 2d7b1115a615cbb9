import { asObject, asString, type JsonObject } from '../../base/json/values.js';
import { named, objectIn, type PastCall } from '../past-call.js';

function read(line: JsonObject, calls: Map<unknown, PastCall>, made: Partial<PastCall>): void {
  const { type, name, call_id, input, output, arguments: json } = asObject(line.payload);
  const call = calls.get(call_id);
  if (call && /rejected by user|aborted by user/i.test(String(output).slice(0, 300))) call.refused = true;
  if (type !== 'function_call' && type !== 'custom_tool_call') return;
  const args = type === 'function_call' ? objectIn(json) : { command: input };
  // A hook sees every shell line as the tool Bash, so rules for that name serve both.
  const text = name === 'exec_command' ? args.cmd : name === 'shell_command' ? args.command : undefined;
  const cwd = asString(args.workdir) ?? made.cwd;
  const shell = text !== undefined && { tool: 'Bash', arguments: { command: text }, cwd };
  calls.set(call_id, { ...made, ...named('codex', String(name)), arguments: args, ...shell });
}

export const CODEX_TRANSCRIPTS = { variable: 'CODEX_HOME', home: '.codex', folder: 'sessions', read };
