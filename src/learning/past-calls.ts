import { createReadStream, existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { UsageError } from '../errors.js';
import { parseJson } from '../json/parse.js';
import { asList, asObject, asString, isObject, type JsonObject } from '../json/values.js';
import { readJsonLines } from './json-lines.js';

const pastCall = z.object({
  server: z.string(),
  tool: z.string(),
  arguments: z.custom<JsonObject>(isObject, 'Expected an object').default({}),
  conversation: z.string().nullish(),
  project: z.string().nullish(),
  cwd: z.string().nullish(),
});

/** A call that an agent once made. A transcript also tells when, and whether the user refused it. */
export type PastCall = z.infer<typeof pastCall> & { time?: number; refused?: boolean };

export function callsInFile(file: string): PastCall[] {
  return readJsonLines(
    file,
    pastCall,
    'Each line is { "server", "tool", "arguments" }, and may have "conversation", "project" and "cwd".',
  );
}

/** A transcript's last line may be cut off, and others may be of kinds that are not JSON objects. */
function objectIn(text: unknown): JsonObject {
  try {
    return asObject(parseJson(String(text)));
  } catch {
    return {};
  }
}

function named(client: string, name: string): Pick<PastCall, 'server' | 'tool'> {
  const [, server = client, tool = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return { server, tool };
}

/** What a transcript has said so far. */
interface Reading {
  calls: Map<unknown, PastCall>;
  project?: string;
  cwd?: string;
}

function readClaudeLine(line: JsonObject, { calls }: Reading, made: Partial<PastCall>): void {
  for (const block of asList(asObject(line.message).content).map(asObject)) {
    if (block.type === 'tool_use')
      calls.set(block.id, {
        ...made,
        ...named('claude-code', String(block.name)),
        arguments: asObject(block.input),
      });
    const call = block.type === 'tool_result' && block.is_error ? calls.get(block.tool_use_id) : undefined;
    if (call && /user doesn't want|rejected|denied/i.test(JSON.stringify(block.content))) call.refused = true;
  }
}

function readCodexLine(line: JsonObject, { calls }: Reading, made: Partial<PastCall>): void {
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

export const TRANSCRIPTS = {
  'claude-code': { variable: 'CLAUDE_CONFIG_DIR', home: '.claude', folder: 'projects', read: readClaudeLine },
  codex: { variable: 'CODEX_HOME', home: '.codex', folder: 'sessions', read: readCodexLine },
};

export type TranscriptClient = keyof typeof TRANSCRIPTS;

/** The calls in a client's own transcripts, oldest conversation first. */
export async function callsOfClient(client: TranscriptClient, since = 0): Promise<PastCall[]> {
  const { variable, home, folder, read } = TRANSCRIPTS[client];
  const root = path.join(process.env[variable] || path.join(homedir(), home), folder);
  if (!existsSync(root))
    throw new UsageError(`There are no transcripts in ${root}.`, `Set ${variable} if they are elsewhere.`);
  // A resumed conversation repeats its calls, which count once.
  const calls = new Map<unknown, PastCall>();
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.jsonl'),
  );
  for (const file of files.sort()) {
    const reading: Reading = { calls };
    for await (const text of createInterface({ input: createReadStream(path.join(root, file)) })) {
      const line = objectIn(text.trim());
      reading.cwd = asString(line.cwd ?? asObject(line.payload).cwd) ?? reading.cwd;
      reading.project ??= reading.cwd;
      const { project, cwd } = reading;
      read(line, reading, {
        conversation: file,
        project,
        cwd,
        time: Date.parse(String(line.timestamp)) || 0,
      });
    }
  }
  return [...calls.values()]
    .filter(({ time = 0 }) => time >= since)
    .sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
}
