import path from 'node:path';
import type { States } from './change.js';
import { digestOf, isFolder } from './entry.js';

/** What became of one path, or of a whole folder that was moved. */
export interface Outlined {
  path: string;
  fate: 'Created' | 'Changed' | 'Deleted' | 'Moved';
  from?: string;
  /** For a folder that was moved: how many files it holds. */
  files?: number;
}

/** Each new file that has the text of a deleted one, with the path of that. One of the same name is preferred. */
function movesIn({ before, after }: States): Map<string, string> {
  const deleted = new Map<string, string[]>();
  for (const file of Object.keys(before).sort()) {
    const digest = !after[file] && digestOf(before[file]);
    if (digest && !deleted.get(digest)?.push(file)) deleted.set(digest, [file]);
  }
  const moves = new Map<string, string>();
  for (const file of Object.keys(after).sort()) {
    const digest = !before[file] && digestOf(after[file]);
    const sources = (digest && deleted.get(digest)) || [];
    const at = sources.findIndex((source) => path.basename(source) === path.basename(file));
    const [from] = sources.splice(Math.max(at, 0), 1);
    if (from) moves.set(file, from);
  }
  return moves;
}

/** The paths that differ, as a person would list them: a move as a move, and no folder whose files are listed. */
export function outlineOf(states: States): Outlined[] {
  const { before, after } = states;
  const moves = movesIn(states);
  const sources = new Set(moves.values());
  const holders = new Set(Object.keys(before).map((file) => path.dirname(file)));
  const lines = new Map<string, Outlined>();
  for (const file of Object.keys(before).sort()) {
    const [old, now] = [before[file], after[file]];
    if (sources.has(file) || (holders.has(file) && isFolder(old ?? now) && !(old && now))) continue;
    let [from, to] = [moves.get(file), file];
    if (!from) {
      lines.set(file, { path: file, fate: !old ? 'Created' : now ? 'Changed' : 'Deleted' });
      continue;
    }
    const hasGone = (folder: string) => isFolder(before[folder]) && !after[folder];
    const isNew = (folder: string) => isFolder(after[folder]) && !before[folder];
    while (
      path.basename(from) === path.basename(to) &&
      hasGone(path.dirname(from)) &&
      isNew(path.dirname(to))
    )
      [from, to] = [path.dirname(from), path.dirname(to)];
    const key = `${from}\0${to}`;
    lines.set(key, {
      path: to,
      fate: 'Moved',
      from,
      files: to === file ? undefined : (lines.get(key)?.files ?? 0) + 1,
    });
  }
  return [...lines.values()];
}
