import { existsSync } from 'node:fs';
import path from 'node:path';

export function findProgram(names, moreFolders = []) {
  const folders = [...process.env.PATH.split(path.delimiter), ...moreFolders];
  return names
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((file) => existsSync(file));
}
