import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { digest as digestOf, sha256 } from '../../base/json/digest.js';
import type { FileStamp } from '../../call/decision.js';
import type { Effect } from '../../call/effect.js';

export const MAX_TEXT_BYTES = 1024 * 1024;

export const isText = (bytes: Buffer) => isUtf8(bytes) && !bytes.includes(0);

/** The file's text, where it is short and textual, and a digest that changes whenever the file does. */
export async function lookAt(path: string): Promise<{ digest: string; text?: string; isNew: boolean }> {
  const entry = await stat(path).catch(() => undefined);
  if (!entry) return { digest: 'absent', text: '', isNew: true };
  const bytes =
    entry.isFile() && entry.size <= MAX_TEXT_BYTES && (await readFile(path).catch(() => undefined));
  if (!bytes) return { digest: `${entry.ino} ${entry.size} ${entry.mtimeMs}`, isNew: false };
  return { digest: sha256(bytes), text: isText(bytes) ? bytes.toString() : undefined, isNew: false };
}

export async function hasChanged(stamp: FileStamp | undefined): Promise<boolean> {
  return stamp !== undefined && (await lookAt(stamp.path)).digest !== stamp.digest;
}

export const scriptStampOf = (effects: Effect[]) =>
  digestOf(effects.flatMap(({ script, recipe }) => [script ?? [], recipe?.after ?? []].flat()));
