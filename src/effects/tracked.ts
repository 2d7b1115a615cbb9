import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '../call/site.js';
import { destinationOf, gitFolderOf, orNothing, workTreeOf } from './project.js';

const HEADER_BYTES = 12;
/** Times, sizes and a SHA-1 hash come before an entry's flags. */
const FLAGS_AT = 60;
const EXTENDED = 0x4000;

/** The files that git's index lists in this folder's work tree. An index in a rarer format lists none. */
export function trackedFiles(folder: string): Set<string> {
  const files = new Set<string>();
  const tree = workTreeOf(folder);
  const index = tree && orNothing(() => readFileSync(path.join(gitFolderOf(tree), 'index')));
  if (!index || index.length < HEADER_BYTES || index.readUInt32BE(4) > 3) return files;
  let at = HEADER_BYTES;
  for (let left = index.readUInt32BE(8); left > 0 && at + FLAGS_AT + 2 < index.length; left--) {
    const start = at + FLAGS_AT + (index.readUInt16BE(at + FLAGS_AT) & EXTENDED ? 4 : 2);
    const end = index.indexOf(0, start);
    if (end < 0) break;
    files.add(path.join(tree, index.toString('utf8', start, end)));
    at += (end - at + 8) & ~7;
  }
  return files;
}

/** These only keep an empty folder in git. */
export const PLACEHOLDER = /[\\/]\.(?:gitkeep|keep|gitignore)$/;
const trackedPlaces = new WeakMap<Project, Set<string>>();

function placesTrackedIn({ folders }: Project): Set<string> {
  const places = new Set<string>();
  for (const file of folders.flatMap((folder) => [...trackedFiles(destinationOf(folder))]))
    if (!PLACEHOLDER.test(file)) for (let at = file; !places.has(at); at = path.dirname(at)) places.add(at);
  return places;
}

/** Whether the project's repository tracks this file, or one in this folder. */
export function holdsTracked(file: string, project: Project): boolean {
  const places = trackedPlaces.get(project) ?? placesTrackedIn(project);
  trackedPlaces.set(project, places);
  return places.has(destinationOf(file));
}
