import { lstatSync } from 'node:fs';
import type { JsonObject } from '../../../base/json/values.js';
import type { Site } from '../../../call/site.js';
import { textsIn } from '../../../call/texts.js';
import { pathsIn } from '../../../effects/paths.js';
import { orNothing } from '../../../effects/project.js';
import { hasSecretName } from '../../../effects/secrets/names.js';

const MAX_TEXTS = 200;

/**
 * Spares most calls of a tool that is not described the work of their effects, which no rule may have needed.
 * A file that is not there can be secret only by its name, or by being hidden.
 */
export function mayNameSecretFile(args: JsonObject, site: Site): boolean {
  const mayBeSecret = (file: string) =>
    /[\\/]\./.test(file) ||
    hasSecretName(file) ||
    (site.local &&
      (/^[\\/]{2}/.test(file) || orNothing(() => lstatSync(file, { throwIfNoEntry: false })) !== undefined));
  let count = 0;
  for (const text of textsIn(args)) {
    if (text === '' || text.length >= 4096 || text.includes('\n')) continue;
    if (++count > MAX_TEXTS || pathsIn(text, site.baseDir, site).some(mayBeSecret)) return true;
  }
  return false;
}
