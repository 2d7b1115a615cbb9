import { readFile } from 'node:fs/promises';
import { sha256 } from '../../../base/json/digest.js';
import { maskLines } from '../../../base/text/secrets.js';
import { isCode } from '../../../effects/secrets/contents.js';
import { hasSecretName } from '../../../effects/secrets/names.js';
import { diffOf } from '../../../inbox/card/diff.js';
import { isText, MAX_TEXT_BYTES } from '../../../inbox/card/file-state.js';
import type { Change, States } from './change.js';
import { digestOf, type Entry } from './entry.js';
import { type Outlined, outlineOf } from './outline.js';
import type { Shelf } from './shelf.js';
import type { Timeline } from './timeline.js';

/** What became of one path, for a person. */
export interface FileView extends Outlined {
  diff?: string;
  note?: string;
}

export async function textOf(file: string, entry: Entry, shelf: Shelf): Promise<string | undefined> {
  if (entry?.type !== 'file') return entry?.type === 'unkept' ? undefined : '';
  // What has no copy yet is still in place.
  const bytes = (await shelf.copyOf(entry.digest)) ?? (await readFile(file).catch(() => undefined));
  const canShow = bytes && bytes.length <= MAX_TEXT_BYTES && isText(bytes);
  return canShow && sha256(bytes) === entry.digest ? bytes.toString() : undefined;
}

function describe(entry: NonNullable<Entry>): string {
  if (entry.type === 'unkept') return 'a file of which no copy was kept';
  return entry.type === 'link'
    ? `a link to ${entry.to}`
    : `a ${entry.type} with mode ${entry.mode.toString(8)}`;
}

function noteOn(before: Entry, after: Entry): string | undefined {
  const [was, is] = [before, after].map((entry) => entry && describe(entry));
  if (was && is) return was === is ? undefined : `It was ${was}, and became ${is}.`;
  return (before ?? after)?.type === 'file' ? undefined : `It ${was ? 'was' : 'is'} ${was ?? is}.`;
}

/** The texts are compared as they are, so that every changed line shows. Each line is then shown masked. */
async function maskedDiff(file: string, old: string, text: string): Promise<string | undefined> {
  const diff = await diffOf(old, text);
  if (!diff) return diff;
  const [oldLines, newLines] = [old, text].map((whole) => maskLines(whole, isCode(file)));
  let [oldAt, newAt] = [0, 0];
  const masked = (line: string) => {
    const sign = line.charAt(0);
    const [, oldStart = 1, newStart = 1] = /^@@ -(\d+),\d+ \+(\d+)/.exec(line) ?? [];
    if (sign === '@') [oldAt, newAt] = [Number(oldStart) - 1, Number(newStart) - 1];
    if (sign === '@' || sign === '\\') return line;
    const [was, is] = [sign !== '+' && oldLines?.[oldAt++], sign !== '-' && newLines?.[newAt++]];
    // A line that stays may be part of a secret in only one of the texts.
    return sign + ((was && was !== line.slice(1) ? was : is || was) || '');
  };
  return diff.split('\n').map(masked).join('\n');
}

async function contentsOf(file: string, before: Entry, after: Entry, shelf: Shelf, hasSecret: boolean) {
  if (digestOf(before) === digestOf(after)) return {};
  if (hasSecret) return { why: 'No diff, as the call touched a file that may hold secrets.' };
  const [old, text] = [await textOf(file, before, shelf), await textOf(file, after, shelf)];
  const diff = old === undefined || text === undefined ? undefined : await maskedDiff(file, old, text);
  if (diff === undefined)
    return { why: 'No diff, as it is not a text of up to 1 MB, or its copy is no longer kept.' };
  return diff ? { diff } : { why: 'It is empty.' };
}

/** The files of those changes that touched a secret file, whose text may have gone into any of them. */
export function taintedBy(changes: Change[], timeline: Timeline): Set<string> {
  return new Set(
    changes.flatMap(({ id, touchesSecret }) => {
      const files = Object.keys(timeline.states.get(id)?.before ?? {});
      return touchesSecret || files.some((file) => hasSecretName(file)) ? files : [];
    }),
  );
}

/** The first `diffs` of them come with their diffs. */
export async function viewsOf(
  states: States,
  shelf: Shelf,
  tainted: Set<string>,
  diffs = 50,
): Promise<FileView[]> {
  const views: FileView[] = [];
  const unsure = new Set(states.unsure);
  for (const line of outlineOf(states)) {
    const { path: file, fate } = line;
    const [old = null, now = null] = fate === 'Moved' ? [] : [states.before[file], states.after[file]];
    const { diff, why } =
      views.length < diffs ? await contentsOf(file, old, now, shelf, tainted.has(file)) : {};
    const doubt = unsure.has(file) && "Some of this may be somebody else's work.";
    const note = [(old || now) && noteOn(old, now), why, doubt].filter(Boolean).join(' ') || undefined;
    views.push({ ...line, diff, note });
  }
  return views;
}
