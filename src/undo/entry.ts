import type { Stats } from 'node:fs';
import { lstat, realpath } from 'node:fs/promises';
import { codeOf } from '../errors.js';

/** What is at a path. With `null`, nothing is. */
export type Entry =
  | null
  | { type: 'file'; digest: string; mode: number }
  | { type: 'link'; to: string }
  | { type: 'folder'; mode: number }
  /** There is no copy of it. `stamp` changes when it does. */
  | { type: 'unkept'; stamp: string };

/** By real path. A path that is left out holds nothing. */
export type Entries = Record<string, Entry>;

export const isSame = (a: Entry = null, b: Entry = null) => JSON.stringify(a) === JSON.stringify(b);

export function orAbsent(error: unknown): undefined {
  if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(String(codeOf(error)))) return undefined;
  throw error;
}

export const statsOf = (file: string): Promise<Stats | undefined> => lstat(file).catch(orAbsent);

/** Whether a folder is there, with no link on the way to it. */
export async function isRealFolder(folder: string): Promise<boolean> {
  return (
    (await realpath(folder).catch(orAbsent)) === folder && Boolean((await statsOf(folder))?.isDirectory())
  );
}
