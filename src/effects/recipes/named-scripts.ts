import path from 'node:path';
import { textNow } from './versions.js';

const SCRIPT = /(?<![\w./-])[\w./-]{1,200}\.(?:ba|z|k)?sh\b/g;
const MAX_FILES = 50;

/** The names of the shell scripts that these recipes mention, or that those do in turn. A variable often hides the folder. */
export async function scriptsNamedIn(recipes: string[], folder: string): Promise<Set<string>> {
  const names = new Set<string>();
  const ahead = new Set(recipes);
  for (const file of ahead) {
    for (const written of (await textNow(file)).match(SCRIPT) ?? []) {
      names.add(path.basename(written));
      for (const start of [folder, path.dirname(file)])
        if (ahead.size < MAX_FILES) ahead.add(path.join(start, written));
    }
  }
  return names;
}
