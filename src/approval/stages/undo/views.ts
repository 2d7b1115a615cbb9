import { readFile } from 'node:fs/promises';
import { sha256 } from '../../../base/json/digest.js';
import { maskText } from '../../../base/text/secrets.js';
import { hasSecretName } from '../../../effects/secrets/names.js';
import { diffOf } from '../../../inbox/card/diff.js';
import { isText, MAX_TEXT_BYTES } from '../../../inbox/card/file-state.js';
import type { Entries, Entry } from './entry.js';
import type { Shelf } from './shelf.js';

const MAX_DIFFS = 50;

/** What became of one path, for a person. */
export interface FileView {
  path: string;
  fate: 'Created' | 'Changed' | 'Deleted';
  diff?: string;
  note?: string;
}

async function textOf(file: string, entry: Entry, shelf: Shelf): Promise<string | undefined> {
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

async function contentsOf(file: string, before: Entry, after: Entry, shelf: Shelf, hasSecret: boolean) {
  const [oldDigest, newDigest] = [before, after].map((entry) => entry?.type === 'file' && entry.digest);
  if (oldDigest === newDigest) return {};
  if (hasSecret) return { why: 'No diff, as the call touched a file that may hold secrets.' };
  const [old, text] = [await textOf(file, before, shelf), await textOf(file, after, shelf)];
  const diff =
    old === undefined || text === undefined
      ? undefined
      : await diffOf(maskText(old, 'data'), maskText(text, 'data'));
  if (diff === undefined) return { why: 'No diff, as it is not a text of up to 1 MB.' };
  return diff ? { diff } : { why: before && after ? 'Only masked text differs.' : 'It is empty.' };
}

/** Secrets are masked before the texts are compared, so that no part of one shows. */
export async function viewsOf(
  { before, after }: { before: Entries; after: Entries },
  shelf: Shelf,
  touchesSecret = false,
): Promise<FileView[]> {
  const views: FileView[] = [];
  // Its text may have gone into any of the others.
  const hasSecret = touchesSecret || Object.keys(before).some((file) => hasSecretName(file));
  for (const file of Object.keys(before).sort()) {
    const [old = null, now = null] = [before[file], after[file]];
    const { diff, why } = views.length < MAX_DIFFS ? await contentsOf(file, old, now, shelf, hasSecret) : {};
    const note = [noteOn(old, now), why].filter(Boolean).join(' ') || undefined;
    views.push({ path: file, fate: !old ? 'Created' : now ? 'Changed' : 'Deleted', diff, note });
  }
  return views;
}
