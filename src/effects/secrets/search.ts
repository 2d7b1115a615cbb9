import { closeSync, constants, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { entryAt, orNothing } from '../project.js';
import { holdsSecretShape, isNamedForSecret } from './contents.js';

/** How much of untracked files is searched for one call. */
export const SEARCHED = { files: 10_000, bytes: 64 * 1024 * 1024 };
/** A long text is searched in overlapping parts, so that other callers are served meanwhile. */
const PART = 256 * 1024;
const OVERLAP = 4096;

/** Searches files' text for secrets, within the bound of one call. */
export class Search {
  readonly #left = { ...SEARCHED };
  #sincePause = 0;

  /** There is no answer past the bound. */
  async findsSecretIn(file: string): Promise<boolean | undefined> {
    const stats = entryAt(file);
    if (!stats?.isFile() || stats.size === 0) return false;
    if (isNamedForSecret(file)) return true;
    if (--this.#left.files < 0) return undefined;
    const handle = orNothing(() => openSync(file, constants.O_RDONLY | constants.O_NONBLOCK));
    if (handle === undefined) return false;
    try {
      return await this.#search(handle, file, stats.size);
    } finally {
      closeSync(handle);
    }
  }

  async #search(handle: number, file: string, size: number): Promise<boolean | undefined> {
    const buffer = Buffer.allocUnsafe(Math.min(size, PART + OVERLAP));
    for (let at = 0; at < size; at += PART) {
      const part = buffer.subarray(0, orNothing(() => readSync(handle, buffer, 0, buffer.length, at)) ?? 0);
      if (part.length === 0) return false;
      const isWide = part[0] === 0xff && part[1] === 0xfe;
      if (at === 0 && !isWide && part.subarray(0, 8192).includes(0)) return false;
      if (size - at > this.#left.bytes) return undefined;
      if (holdsSecretShape(part.toString().replaceAll('\0', ''), file)) return true;
      this.#left.bytes -= Math.min(PART, part.length);
      this.#sincePause += part.length + OVERLAP;
      if (this.#sincePause > PART) this.#sincePause = await setImmediate(0);
    }
    return false;
  }
}
