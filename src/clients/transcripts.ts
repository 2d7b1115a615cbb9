import { createReadStream, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { UsageError } from '../base/errors.js';
import { asObject, asString } from '../base/json/values.js';
import { CLAUDE_CODE_TRANSCRIPTS } from './claude-code/past-calls.js';
import { CODEX_TRANSCRIPTS } from './codex/past-calls.js';
import { home, movedBy } from './files/places.js';
import { objectIn, type PastCall } from './past-call.js';

const TRANSCRIPTS = { 'claude-code': CLAUDE_CODE_TRANSCRIPTS, codex: CODEX_TRANSCRIPTS };

export type TranscriptClient = keyof typeof TRANSCRIPTS;

/** The calls in a client's own transcripts, oldest conversation first. */
export async function callsOfClient(client: TranscriptClient, since = 0): Promise<PastCall[]> {
  const { variable, home: usual, folder, read } = TRANSCRIPTS[client];
  const root = path.join(movedBy(variable, home(usual)), folder);
  if (!existsSync(root))
    throw new UsageError(`There are no transcripts in ${root}.`, `Set ${variable} if they are elsewhere.`);
  // A resumed conversation repeats its calls, which count once.
  const calls = new Map<unknown, PastCall>();
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.jsonl'),
  );
  for (const file of files.sort()) {
    let project: string | undefined;
    let cwd: string | undefined;
    for await (const text of createInterface({ input: createReadStream(path.join(root, file)) })) {
      const line = objectIn(text.trim());
      cwd = asString(line.cwd ?? asObject(line.payload).cwd) ?? cwd;
      project ??= cwd;
      read(line, calls, { conversation: file, project, cwd, time: Date.parse(String(line.timestamp)) || 0 });
    }
  }
  return [...calls.values()]
    .filter(({ time = 0 }) => time >= since)
    .sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
}
