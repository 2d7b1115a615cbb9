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

/** Stands for the old state of a file that a call moved here from somewhere that was not compared. */
export const MOVED_IN: Entry = { type: 'unkept', stamp: 'moved in' };

export const isFolder = (entry?: Entry) => entry?.type === 'folder';

export const digestOf = (entry?: Entry) => (entry?.type === 'file' ? entry.digest : undefined);

export const isSame = (a: Entry = null, b: Entry = null) => JSON.stringify(a) === JSON.stringify(b);
