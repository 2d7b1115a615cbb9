import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Ground } from '../../call/effect.js';
import { MIB } from '../footprint/limits.js';
import { CannotLook } from '../looks/git.js';
import { workTreeOf } from '../project.js';

const MAX_BYTES = 16 * MIB;

const plain = (text: string) => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

/** A file that is not there has no text. */
export async function textNow(file: string): Promise<string> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile()) return '';
  if (stats.size > MAX_BYTES)
    throw new CannotLook(`${path.basename(file)} is over the 16 MiB that are compared`);
  return plain(await readFile(file, 'utf8').catch(() => ''));
}

/** There is none outside git, and before the first commit. */
export async function textCommitted(file: string, git: Ground['git']): Promise<string | undefined> {
  const tree = workTreeOf(path.dirname(file));
  if (!tree || !(await git(tree, 'rev-parse', '--quiet', '--verify', 'HEAD'))) return undefined;
  const name = path.relative(tree, file).replaceAll(path.sep, '/');
  return plain((await git(tree, 'cat-file', 'blob', `HEAD:${name}`)) ?? '');
}
