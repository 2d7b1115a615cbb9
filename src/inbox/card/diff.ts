import { setImmediate } from 'node:timers/promises';
import { MAX_TEXT_BYTES } from './file-state.js';

const MAX_LINES = 20_000;
/** The search for the shortest diff holds up every other caller. */
const SEARCH_MS = 25;

export const isTooLong = (text: string) =>
  text.length > MAX_TEXT_BYTES || text.split('\n', MAX_LINES + 2).length > MAX_LINES + 1;

function allLines(sign: string, text: string): string[] {
  const lines = text.split('\n').map((line) => sign + line);
  return lines.at(-1) === sign ? lines.slice(0, -1) : [...lines, '\\ No newline at end of file'];
}

/** A unified diff with no file names, or nothing past 1 MB or 20,000 lines. Texts that differ too much are replaced whole. */
export async function diffOf(before: string, after: string): Promise<string | undefined> {
  if (isTooLong(before) || isTooLong(after)) return undefined;
  const { structuredPatch } = await import('diff');
  await setImmediate();
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, timeout: SEARCH_MS });
  await setImmediate();
  const lines = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  return (lines ?? ['@@ the whole text @@', ...allLines('-', before), ...allLines('+', after)]).join('\n');
}
