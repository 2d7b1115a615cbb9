import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../../base/json/digest.js';
import { stateFolder } from '../../base/state.js';
import { workTreeOf } from '../project.js';

/** A version of a recipe that the user has no need to be shown. */
export interface Seen {
  file: string;
  /**
   * `approved` is what a person last let run. `held` is what the file was before an agent changed it, which stands in
   * for the last commit until then, since the agent can commit too. `named` lists packages that were added by name.
   */
  how: 'approved' | 'held' | 'named';
  text: string;
}

/** In the state folder, since they concern this machine's files alone. */
const folderFor = (start: string) =>
  path.join(stateFolder(), 'recipes', sha256(workTreeOf(start) ?? '').slice(0, 16));
const fileFor = ({ file, how }: Omit<Seen, 'text'>) =>
  path.join(folderFor(path.dirname(file)), `${sha256(file).slice(0, 16)}.${how}`);

/** Those of the work tree that a folder is in, or of all that lie in none. */
export async function seenAround(folder: string): Promise<Seen[]> {
  const kept = folderFor(folder);
  const read = (name: string): Promise<Seen | Seen[]> =>
    readFile(path.join(kept, name), 'utf8')
      .then(JSON.parse)
      .catch(() => []);
  return (await Promise.all((await readdir(kept).catch(() => [])).map(read))).flat();
}

export async function noteSeen(seen: Seen): Promise<void> {
  await mkdir(path.dirname(fileFor(seen)), { recursive: true, mode: 0o700 });
  await writeFile(fileFor(seen), JSON.stringify(seen), { mode: 0o600 });
  if (seen.how === 'approved') await rm(fileFor({ file: seen.file, how: 'held' }), { force: true });
}
