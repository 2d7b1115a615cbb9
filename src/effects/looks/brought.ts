// The disk does not yet show what a checkout, merge or clone of the same line brings in.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Effect, type Ground, takesPath, unjudged } from '../../call/effect.js';
import { isShare } from '../paths.js';
import { destinationOf, isFolder, isWithin } from '../project.js';
import { withSecretNames } from '../secrets/names.js';
import { folderCarriedBy } from '../shell/made.js';

const IN_TWO_CALLS = 'check files out in one call, and work on them in the next';
const MAX_READS = 100;

export async function broughtIn({ rewrites }: Ground, part: 'files' | 'links'): Promise<string[]> {
  const found = await Promise.all(rewrites.map((rewriteOf) => rewriteOf()));
  return found.flatMap((rewrite) => rewrite[part]);
}

/** Git's own commands, such as a commit, are said to write their folder. */
const changesFile = ({ kind, target, reach, sparesText }: Effect) =>
  (kind === 'write' || kind === 'delete') && target && !sparesText && (reach || !isFolder(target));

/**
 * For a pattern, which was matched without those files. `finds` gives the part of a path that it would find.
 * A line that changes no file can only read them.
 */
export async function foundByPattern(
  finds: (file: string) => string | undefined,
  ground: Ground,
): Promise<Effect[]> {
  const files = (await broughtIn(ground, 'files')).filter(finds);
  const coming = files.filter((file) => !existsSync(finds(file) ?? file));
  const isOpen =
    (await broughtIn(ground, 'links')).some(finds) ||
    coming.length > (ground.described.some(changesFile) ? 0 : MAX_READS);
  const reads = (isOpen ? withSecretNames(coming) : coming).slice(0, MAX_READS);
  return [
    ...reads.map((target): Effect => ({ kind: 'read', target })),
    ...(isOpen ? [unjudged(IN_TWO_CALLS)] : []),
  ];
}

async function passesLink({ kind, target, written = target, reach }: Effect, ground: Ground) {
  if (!takesPath(kind) || !target || !written || isShare(target)) return false;
  const links = await broughtIn(ground, 'links');
  const forms = links.length > 0 ? [written, destinationOf(target)] : [];
  const passes = (link: string, file: string) =>
    (file + path.sep).startsWith(link + path.sep) || (reach?.followsLinks && isWithin(file, link));
  return links.some((link) => forms.some((file) => passes(link, file)));
}

async function carriesNewFile(effect: Effect, ground: Ground) {
  const from = folderCarriedBy(effect);
  if (!from) return false;
  const files = await broughtIn(ground, 'files');
  return files.some((file) => file !== from && isWithin(from, file) && !existsSync(file));
}

/** A doubt, if the effect goes through a link that is yet to come, or copies or moves a file that is. */
export async function doubtsOnCheckout(effect: Effect, ground: Ground): Promise<Effect[]> {
  const meets = (await passesLink(effect, ground)) || (await carriesNewFile(effect, ground));
  return meets ? [unjudged(IN_TWO_CALLS, effect.source)] : [];
}
