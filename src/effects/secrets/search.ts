import { closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { orNothing } from '../project.js';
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
  #buffer?: Buffer;

  /** There is no answer past the bound. */
  async findsSecretIn(file: string): Promise<boolean | undefined> {
    const stats = orNothing(() => statSync(file));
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
    this.#buffer ??= Buffer.allocUnsafe(PART + OVERLAP);
    for (let at = 0; at < size; at += PART) {
      const part = this.#buffer.subarray(0, readSync(handle, this.#buffer, 0, PART + OVERLAP, at));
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
