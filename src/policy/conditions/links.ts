import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../errors.js';

const MAX_LINKS = 40;
/** These lead to one place for the proxy and to another for the server. */
const PER_PROCESS = /^\/(?:proc\/(?:self|thread-self)|dev\/fd)$/;
const SEPARATORS = path.sep === '/' ? /\// : /[\\/]/;

function entryAt(file: string) {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

function equivalentName(folder: string, name: string): string {
  if (entryAt(path.join(folder, name)) || !entryAt(folder)?.isDirectory()) return name;
  return readdirSync(folder).find((entry) => entry.normalize() === name.normalize()) ?? name;
}

/**
 * Follows an absolute path step by step, as the system does, also where its end does not exist yet.
 * With `anyUnicodeForm`, a missing name takes an entry that differs only in form, as some servers do.
 */
export function followLinks(absolute: string, anyUnicodeForm = false): string {
  let current = path.parse(absolute).root;
  const steps = absolute.slice(current.length).split(SEPARATORS).reverse();
  let links = 0;
  for (let step = steps.pop(); step !== undefined; step = steps.pop()) {
    const next = path.join(current, anyUnicodeForm ? equivalentName(current, step) : step);
    if (PER_PROCESS.test(next)) throw new Error('the path depends on the process that opens it');
    const entry = entryAt(next);
    if (!entry?.isSymbolicLink()) {
      // Outside Linux the system knows a name's true spelling: its letter case, or the long form of a short name.
      current = entry && process.platform !== 'linux' ? realpathSync.native(next) : next;
      continue;
    }
    if (++links > MAX_LINKS) throw new Error('the path has too many links');
    const target = readlinkSync(next);
    const { root } = path.parse(target);
    if (root) current = path.resolve(current, root);
    steps.push(...target.slice(root.length).split(SEPARATORS).reverse());
  }
  return current;
}

/** Asks the file system: does the nearest existing name with letters answer to the other case too? */
export function ignoresCase(file: string): boolean {
  for (let at = file; at !== path.dirname(at); at = path.dirname(at)) {
    const name = path.basename(at);
    const swapped = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
    const entry = swapped === name ? undefined : entryAt(at);
    if (entry && !entry.isSymbolicLink()) {
      return statSync(path.join(path.dirname(at), swapped), { throwIfNoEntry: false })?.ino === entry.ino;
    }
  }
  return process.platform !== 'linux';
}
