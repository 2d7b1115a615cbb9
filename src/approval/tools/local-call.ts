import { randomUUID } from 'node:crypto';
import { sameJson } from '../../base/json/digest.js';
import type { JsonObject } from '../../base/json/values.js';
import { type Call, THIS_MACHINE } from '../../call/call.js';
import type { Door } from '../../call/door.js';
import { LOCAL_SERVER, type Tool, type ToolContext, type ToolDefinition } from '../../call/tool.js';

type Parsing = Pick<Tool, 'parse'>;

/** What would run, where that is not these arguments themselves. Arguments with a fault never run. */
async function parsedFrom(tool: Parsing, args: JsonObject): Promise<JsonObject | undefined> {
  const parsed = await tool.parse?.(args);
  return parsed && 'json' in parsed && !sameJson(parsed.json, args) ? parsed.json : undefined;
}

/** Whether the parsed value can stand in for what was sent: it comes out the same each time, and stays so. */
async function onlyTidies(tool: Parsing, sent: JsonObject, tidy: JsonObject): Promise<boolean> {
  const results = [await tool.parse?.({ ...sent }), await tool.parse?.(tidy)];
  return results.every((result) => result && 'json' in result && sameJson(result.json, tidy));
}

export function callTo(tool: ToolDefinition, args: JsonObject, caller?: string): Call {
  return { id: randomUUID(), serverId: LOCAL_SERVER, site: THIS_MACHINE, tool, arguments: args, caller };
}

/** A call to one of the program's own tools, or why its arguments could never run. */
export async function localCall(
  tool: ToolDefinition & Parsing,
  sent: JsonObject,
  { caller, signal }: ToolContext,
): Promise<{ call: Call; door: Door } | { fault: string }> {
  const call = callTo(tool, sent, caller);
  const parsed = tool.parse && (await tool.parse(sent));
  if (!parsed) return { call, door: { signal } };
  if ('fault' in parsed) return parsed;
  const isTidied = !sameJson(parsed.json, sent) && (await onlyTidies(tool, sent, parsed.json));
  const parse = (args: JsonObject) => parsedFrom(tool, args);
  return { call: isTidied ? { ...call, arguments: parsed.json, sent } : call, door: { signal, parse } };
}
