import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { BUNDLE } from '../../base/about.js';
import { lazy } from '../../base/lazy.js';
import { stateFolder } from '../../base/state.js';

/** By then a start is over, and V8 has not yet dropped the code that only a start needs. */
export const KEEP_CODE_AFTER_MS = 500;

const SEAL_BYTES = 32;
/** Taken at the first read, as an upgrade may replace the file under a process that goes on running. */
const build = lazy(() => {
  const { ino, size, ctimeMs } = statSync(BUNDLE);
  return [ino, size, ctimeMs, process.version];
});
const digestOf = (text: string) => createHash('sha256').update(text);

/**
 * A result that the next start can take over. It lies in the state folder, which no call may write. One that is
 * damaged, someone else's, or made from other inputs or by another build counts as absent.
 */
export class Cached {
  constructor(
    private readonly name: string,
    private readonly inputs = '',
  ) {}

  /** It can throw, as when a relative state folder starts from a folder that is gone. */
  get #file(): string {
    const id = digestOf(`${this.name} ${BUNDLE} ${process.execPath}`).digest('hex').slice(0, 16);
    return path.join(stateFolder(), 'cache', id);
  }

  #sealOf(data: Uint8Array): Buffer {
    return digestOf(JSON.stringify([build(), this.inputs]))
      .update(data)
      .digest();
  }

  read(): Buffer | undefined {
    try {
      build();
      const { uid, mode } = statSync(this.#file);
      if (process.getuid && (uid !== process.getuid() || mode & 0o022)) return undefined;
      const bytes = readFileSync(this.#file);
      const data = bytes.subarray(SEAL_BYTES);
      return this.#sealOf(data).equals(bytes.subarray(0, SEAL_BYTES)) ? data : undefined;
    } catch {
      return undefined;
    }
  }

  /** A failure only costs the next start its time. */
  write(data: Uint8Array): void {
    try {
      const draft = `${this.#file}.${randomUUID()}`;
      if (!statSync(stateFolder(), { throwIfNoEntry: false })) return;
      mkdirSync(path.dirname(draft), { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, Buffer.concat([this.#sealOf(data), data]), { mode: 0o600 });
        renameSync(draft, this.#file);
      } finally {
        rmSync(draft, { force: true });
      }
    } catch {}
  }
}
