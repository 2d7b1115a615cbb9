import { digest } from '../../base/json/digest.js';
import { asList, asObject, type JsonObject } from '../../base/json/values.js';
import type { FileStamp } from '../../call/decision.js';
import type { Site } from '../../call/site.js';
import type { ToolDefinition } from '../../call/tool.js';
import { buildCard, type Card } from './card.js';
import { lookAt } from './file-state.js';

/** A longer text is told apart by its start, which keeps the search linear. */
const SEARCHED_LENGTH = 128;

/** A stamp that also tells what the card showed the call doing to that file. */
interface ChangeStamp extends FileStamp {
  change?: string;
  note?: string;
}

function hasOnePlace({ edits }: JsonObject, fileText: string): boolean {
  const text = fileText.replaceAll('\r\n', '\n');
  return asList(edits).every((edit) => {
    const old = String(asObject(edit).oldText).replaceAll('\r\n', '\n').slice(0, SEARCHED_LENGTH);
    return !text.includes(old, text.indexOf(old) + 1);
  });
}

/** The card's stamp. Edits that can go to one place only are known by their changed lines, and others by the whole diff. */
export async function stampOf(
  { file, diff, note }: Card,
  args: JsonObject,
): Promise<ChangeStamp | undefined> {
  if (!file || !diff || !args.edits) return file;
  const now = await lookAt(diff.path);
  if (now.digest !== file.digest || now.text === undefined) return file;
  const shown = hasOnePlace(args, now.text)
    ? diff.text.split('\n').filter((line) => /^[+-]/.test(line))
    : diff.text;
  return { ...file, note, change: digest([args, diff.path, shown]) };
}

/** Whether the call would still do to a changed file what its card showed. */
export async function isSameChange(
  shown: ChangeStamp,
  tool: ToolDefinition,
  args: JsonObject,
  site: Site,
): Promise<boolean> {
  if (!shown.change) return false;
  const now = await stampOf(await buildCard(tool, args, site), args);
  return now?.change === shown.change && (!now.note || now.note === shown.note);
}
