import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { mkdir, readdir, readFile, readlink, rename, rm, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../../../base/json/digest.js';
import { stateFolder } from '../../../base/state.js';
import { clock } from '../../../base/time.js';
import { isRealFolder, orAbsent, statsOf } from '../../../effects/footprint/disk.js';
import { LIMITS, MIB } from '../../../effects/footprint/limits.js';
import { faultOf, type Root } from '../../../effects/footprint/survey.js';
import type { Entries, Entry } from './entry.js';

/** The copies that one call was the first to need, each with its time, which any later use changes. */
export type Added = Record<string, number>;

/** What one call, or one undo, did to files. */
export interface Change {
  id: string;
  time: number;
  caller: string;
  server: string;
  tool: string;
  conversation?: string;
  before: Entries;
  /** Missing while the call runs, and for good if its end was never seen. */
  after?: Entries;
  /** Until `after` is noted: where to look for it, and digests of the texts that the call was given. */
  watch?: { roots: Root[]; texts: string[]; added?: Added };
  gaps: string[];
  /** Paths that the call may remove, and that hold work of which no copy was kept. */
  unkept?: string[];
  /** The call read or changed a secret file. */
  touchesSecret?: boolean;
  /** For an undo: the changes that it took back. Empty until it has finished. */
  undoes?: string[];
}

export const changeIdOf = (callId: string) => sha256(callId).slice(0, 12);

const PRUNE_EVERY = { ms: 10 * 60_000, bytes: 8 * MIB };
const PLAIN_READ = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/**
 * The copies and the changes, in the state folder, since they concern this machine alone. A copy is named by its
 * contents, and its time is that of its last use, so all that is older than a moment can be pruned together.
 */
export class Shelf {
  #addedBytes = 0;

  constructor(private readonly folder = path.join(stateFolder(), 'undo')) {}

  async #put(name: string, data: string | Buffer): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const draft = path.join(this.folder, `${randomUUID()}.draft`);
    try {
      await writeFile(draft, data, { mode: 0o600 });
      await rename(draft, path.join(this.folder, name));
    } finally {
      // On a full disk it would take the last of the room, which the record needs.
      await rm(draft, { force: true });
    }
    this.#addedBytes += data.length;
  }

  #date(name: string, time: number): Promise<void> {
    return utimes(path.join(this.folder, name), new Date(time), new Date(time));
  }

  async #timeOf(name: string): Promise<number> {
    return (await statsOf(path.join(this.folder, name)))?.mtimeMs ?? 0;
  }

  /** Removes those of the copies that nothing else has used since. */
  async takeBack(added: Added): Promise<void> {
    for (const [digest, time] of Object.entries(added))
      if ((await this.#timeOf(digest)) === time) await rm(path.join(this.folder, digest), { force: true });
  }

  /** For a call that did not run. */
  async forget(id: string): Promise<void> {
    await this.takeBack((await this.load(id))?.watch?.added ?? {});
    await this.remove(id);
  }

  /** What is there, with a copy of it unless `keeps` is false. */
  async entryOf(file: string, stats: Stats, keeps = true, added: Added = {}): Promise<Entry> {
    const mode = stats.mode & 0o7777;
    if (stats.isDirectory()) return { type: 'folder', mode };
    if (stats.isSymbolicLink()) return { type: 'link', to: await readlink(file) };
    const bytes = !faultOf(stats) && (await readFile(file, { flag: PLAIN_READ }).catch(() => undefined));
    if (!bytes) return { type: 'unkept', stamp: `${stats.ino} ${stats.size} ${stats.mtimeMs}` };
    const digest = sha256(bytes);
    if (keeps && !(digest in added))
      await this.#date(digest, clock.now()).catch(async () => {
        await this.#put(digest, bytes);
        added[digest] = await this.#timeOf(digest);
      });
    return { type: 'file', digest, mode };
  }

  /** Follows no link, so nothing is under one. */
  async entryAt(file: string, keeps = false): Promise<Entry> {
    const stats = (await isRealFolder(path.dirname(file))) && (await statsOf(file));
    return stats ? this.entryOf(file, stats, keeps) : null;
  }

  async entriesOf(found: Map<string, Stats>, keeps = true, added?: Added): Promise<Entries> {
    const entries: Entries = {};
    for (const [file, stats] of found) entries[file] = await this.entryOf(file, stats, keeps, added);
    return entries;
  }

  /** Nothing, if the copy was pruned or damaged. */
  async copyOf(digest: string): Promise<Buffer | undefined> {
    const bytes = await readFile(path.join(this.folder, digest)).catch(orAbsent);
    return bytes && sha256(bytes) === digest ? bytes : undefined;
  }

  async save(change: Change): Promise<void> {
    await this.#put(`${change.id}.json`, JSON.stringify(change));
    await this.#date(`${change.id}.json`, change.time);
  }

  async load(id: string): Promise<Change | undefined> {
    const text = await readFile(path.join(this.folder, `${id}.json`), 'utf8').catch(orAbsent);
    // A power cut can leave a file empty.
    return text ? JSON.parse(text) : undefined;
  }

  remove(id: string): Promise<void> {
    return rm(path.join(this.folder, `${id}.json`), { force: true });
  }

  async #names(): Promise<string[]> {
    return (await readdir(this.folder).catch(orAbsent)) ?? [];
  }

  /** The newest first. */
  async changes(): Promise<Change[]> {
    const changes: Change[] = [];
    for (const name of await this.#names()) {
      const change = name.endsWith('.json') && (await this.load(path.basename(name, '.json')));
      if (change) changes.push(change);
    }
    return changes.sort((a, b) => b.time - a.time);
  }

  async pruneIfDue(): Promise<void> {
    const last = (await statsOf(path.join(this.folder, 'pruned')))?.mtimeMs ?? 0;
    if (this.#addedBytes < PRUNE_EVERY.bytes && clock.now() - last < PRUNE_EVERY.ms) return;
    this.#addedBytes = 0;
    await this.#put('pruned', '');
    await this.prune();
  }

  async prune({ totalBytes, days } = LIMITS): Promise<void> {
    const files = (await this.#names()).map((name) => path.join(this.folder, name));
    const dated = await Promise.all(files.map(async (file) => ({ file, stats: await statsOf(file) })));
    const oldest = clock.now() - days * 86_400_000;
    let bytes = 0;
    for (const { file, stats } of dated.sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))) {
      bytes += stats?.size ?? 0;
      if (stats && (bytes > totalBytes || stats.mtimeMs < oldest)) await rm(file, { force: true });
    }
  }
}
