import { anyOf, type Condition } from './condition.js';
import { judgePath, ruleFolder } from './places.js';

export function within(typed: string[], configFolder: string): Condition {
  const folders = typed.map((folder) => {
    if (folder.includes('*')) throw new Error(`"within" takes a folder; use "glob" for ${folder}`);
    return ruleFolder(folder, configFolder);
  });
  return {
    test: (item, reading) => anyOf(folders.map((folder) => judgePath(item, folder, reading, () => true))),
  };
}
