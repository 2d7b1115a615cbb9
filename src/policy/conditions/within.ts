import path from 'node:path';
import { anyOf, type Condition } from '../../call/condition.js';
import { judgePath, ruleFolder } from '../../effects/places/places.js';
import { realPath } from '../../effects/project.js';

export function within(typed: string[], configFolder: string): Condition {
  const folders = typed.map((folder) => {
    if (folder.includes('*')) throw new Error(`"within" takes a folder; use "glob" for ${folder}`);
    return ruleFolder(folder, configFolder);
  });
  return {
    get clues() {
      return folders.flatMap((folder) => [folder, realPath(folder)]).map((folder) => path.basename(folder));
    },
    coversFolders: true,
    test: (item, reading) => anyOf(folders.map((folder) => judgePath(item, folder, reading, () => true))),
  };
}
