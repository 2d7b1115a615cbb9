import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../base/errors.js';
import { type Memo, remembered, spend } from '../../call/budget.js';

const MAX_LINKS = 40;
/** These lead to one place for the proxy and to another for the server. */
const PER_PROCESS = /^\/(?:proc\/(?:self|thread-self)|dev\/fd)$/;
const SEPARATORS = path.sep === '/' ? /\// : /[\\/]/;
/** The only ASCII characters that are also the normal form of others: K is that of the Kelvin sign. */
export const HAS_OTHER_FORMS = /[^ -~]|[K;`]/;

function entryAt(file: string) {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

function equivalentName(folder: string, name: string, memo: Memo): string {
  if (!HAS_OTHER_FORMS.test(name) || entryAt(path.join(folder, name)) || !entryAt(folder)?.isDirectory())
    return name;
  const byNormalForm = remembered({ memo }, `folder:${folder}`, () => {
    const entries = readdirSync(folder).filter((entry) => HAS_OTHER_FORMS.test(entry));
    return new Map(entries.reverse().map((entry) => [entry.normalize(), entry]));
  });
  return byNormalForm.get(name.normalize()) ?? name;
}

interface Destination {
  file: string;
  /** The longest start of it that exists. */
  existing: string;
}

/**
 * Follows an absolute path step by step, as the system does, also where its end does not exist yet.
 * With `anyUnicodeForm`, a missing name takes an entry that differs only in form, as some servers do.
 */
export function followLinks(absolute: string, memo: Memo, anyUnicodeForm = false): Destination {
  let existing = path.parse(absolute).root;
  const steps = absolute.slice(existing.length).split(SEPARATORS).reverse();
  const missing: string[] = [];
  let links = 0;
  for (let step = steps.pop(); step !== undefined; step = steps.pop()) {
    if (step === '' || step === '.') continue;
    if (missing.length > 0) {
      if (step === '..') missing.pop();
      else missing.push(step);
      continue;
    }
    spend({ memo }, 40 + existing.length / 2);
    const next = path.join(existing, anyUnicodeForm ? equivalentName(existing, step, memo) : step);
    if (PER_PROCESS.test(next)) throw new Error('the path depends on the process that opens it');
    const entry = entryAt(next);
    if (!entry) missing.push(step);
    else if (!entry.isSymbolicLink()) {
      // Outside Linux the system knows a name's true spelling: its letter case, or the long form of a short name.
      existing = process.platform === 'linux' ? next : realpathSync.native(next);
    } else {
      if (++links > MAX_LINKS) throw new Error('the path has too many links');
      const target = readlinkSync(next);
      const { root } = path.parse(target);
      if (root) existing = path.resolve(existing, root);
      steps.push(...target.slice(root.length).split(SEPARATORS).reverse());
    }
  }
  return { file: path.join(existing, missing.join(path.sep)), existing };
}

/** Asks the file system: does the nearest name with letters in an existing path answer to the other case too? */
export function ignoresCase(existing: string): boolean {
  for (let at = existing; at !== path.dirname(at); at = path.dirname(at)) {
    const name = path.basename(at);
    const swapped = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
    const entry = swapped === name ? undefined : entryAt(at);
    if (entry) {
      return statSync(path.join(path.dirname(at), swapped), { throwIfNoEntry: false })?.ino === entry.ino;
    }
  }
  return process.platform !== 'linux';
}
