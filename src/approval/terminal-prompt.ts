import { closeSync, openSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { ReadStream } from 'node:tty';

export interface Terminal {
  input: ReadStream;
  write(text: string): void;
}

export type TerminalAnswer =
  { kind: 'yes' | 'unclear' | 'withdrawn' | 'closed' } | { kind: 'no'; reason?: string };

const [INPUT, OUTPUT] =
  process.platform === 'win32' ? ['\\\\.\\CONIN$', '\\\\.\\CONOUT$'] : ['/dev/tty', '/dev/tty'];
const DISCARD_MS = 100;
let turn: Promise<unknown> = Promise.resolve();

export function hasTerminal(): boolean {
  try {
    closeSync(openSync(OUTPUT, 'r+'));
    return true;
  } catch {
    return false;
  }
}

async function open<T>(use: (terminal: Terminal) => Promise<T>): Promise<T | undefined> {
  if (!hasTerminal()) return undefined;
  const output = openSync(OUTPUT, 'r+');
  const input = new ReadStream(openSync(INPUT, 'r+')).on('error', () => input.destroy());
  try {
    return await use({ input, write: (text) => writeSync(output, text) });
  } finally {
    input.destroy();
    closeSync(output);
  }
}

/** Lends out the controlling terminal, to one question at a time. Resolves to nothing when there is none. */
export function withTerminal<T>(use: (terminal: Terminal) => Promise<T>): Promise<T | undefined> {
  const result = turn.then(() => open(use));
  turn = result.catch(() => {});
  return result;
}

/** What was typed before a question appeared was not meant for it. */
async function discardTypeAhead({ input }: Terminal): Promise<void> {
  input.setRawMode(true).resume();
  await setTimeout(DISCARD_MS);
  input.setRawMode(false).pause();
}

export async function askYesOrNo(
  terminal: Terminal,
  preview: string,
  maxAttempts: number,
  signal: AbortSignal,
): Promise<TerminalAnswer> {
  await discardTypeAhead(terminal);
  if (signal.aborted) return { kind: 'withdrawn' };
  terminal.write(`\n${preview}\n\nAllow? [y/n] `);
  let attempts = 0;
  for await (const line of createInterface({ input: terminal.input, terminal: false, signal })) {
    if (/^y(?:es)?$/i.test(line.trim())) return { kind: 'yes' };
    const no = /^no?(?:[\s,:]+(.*))?$/i.exec(line.trim());
    if (no) return { kind: 'no', reason: no[1] };
    if (++attempts >= maxAttempts) return { kind: 'unclear' };
    terminal.write('Type y, or n with a reason if you like. Allow? [y/n] ');
  }
  if (!signal.aborted) return { kind: 'closed' };
  terminal.write('\nThis request no longer needs an answer.\n');
  return { kind: 'withdrawn' };
}
