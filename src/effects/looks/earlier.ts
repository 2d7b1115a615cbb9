import { existsSync } from 'node:fs';
import type { Effect, Ground } from '../../call/effect.js';
import { isShare } from '../paths.js';
import { destinationOf } from '../project.js';
import { filesReached } from '../reach.js';

const slashed = (file: string) => file.replaceAll('\\', '/');

/** The files that an effect changes, unless they may be any. */
async function filesOf({ kind, target, reach }: Effect): Promise<string[] | undefined> {
  if (target === undefined || isShare(target)) return [];
  const named = [target, destinationOf(target)];
  if (!reach || (kind === 'delete' && !reach.names)) return named;
  // What an archive holds is not known, and neither is a folder that is yet to be made.
  if (kind === 'write' && !reach.names && !existsSync(reach.from ?? '')) return undefined;
  const reached = await filesReached(target, reach);
  return reached && [...named, ...reached.files];
}

/** A file that passes the test and that the call may have changed by now, in words. */
export async function changedEarlier(
  { earlier, rewrites }: Ground,
  test: (file: string, effect?: Effect) => boolean,
): Promise<string | undefined> {
  const changing = earlier.filter(
    ({ kind, sparesText }) => (kind === 'write' && !sparesText) || kind === 'delete',
  );
  for (const effect of changing) {
    const files = await filesOf(effect);
    const found = files ? files.find((file) => test(slashed(file), effect)) : 'files that are not named';
    if (found) return found;
  }
  for (const rewriteOf of rewrites) {
    const { files, mayBeAny } = await rewriteOf();
    const found = mayBeAny ? 'files through git' : files.find((file) => test(slashed(file)));
    if (found) return found;
  }
  return undefined;
}
