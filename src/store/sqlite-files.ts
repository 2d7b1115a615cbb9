import { rmSync, statSync } from 'node:fs';

const look = (file: string) => statSync(file, { throwIfNoEntry: false });

/** A connection goes on writing to files that have lost their names. This tells when that has happened. */
export class SqliteFiles {
  readonly #log: string;
  readonly #inode?: number;
  #logInode?: number;
  #size = 0;

  /** `realFile` is where `file` leads, and so where SQLite keeps its log. */
  constructor(
    private readonly file: string,
    private readonly realFile: string,
  ) {
    this.#log = `${realFile}-wal`;
    this.#inode = look(file)?.ino;
  }

  /** Call once the connection has opened its log. */
  noteLog(): void {
    this.#logInode = look(this.#log)?.ino;
  }

  /** What became of the files, as the end of a sentence about the store. */
  loss(): string | undefined {
    const found = look(this.file);
    if (!found) return 'was deleted';
    // A store only grows, so a smaller one was written over.
    if (found.ino !== this.#inode || found.size < this.#size) return 'was replaced';
    this.#size = found.size;
    const hasLog = this.#logInode === undefined || look(this.#log)?.ino === this.#logInode;
    return hasLog ? undefined : 'lost its log file';
  }

  /** False once another process has written to a new log, which this connection must leave alone. */
  get isLogOurs(): boolean {
    const found = look(this.#log);
    return !found?.size || found.ino === this.#logInode;
  }

  /** SQLite would take the old database's log for that of a new one of the same name. */
  removeOrphans(): void {
    if (look(this.realFile)?.ino === this.#inode) return;
    for (const suffix of ['-wal', '-shm']) rmSync(this.realFile + suffix, { force: true });
  }
}
