import path from 'node:path';
import { umask } from '../../../base/surroundings.js';
import { LIMITS } from '../../../effects/footprint/limits.js';
import { blobsOf, holdsCommit } from '../../../effects/footprint/tree-status.js';
import { TreeSurvey } from '../../../effects/footprint/tree-survey.js';
import { GitIndex, type Indexed } from '../../../effects/git-index.js';
import { orUnseen } from '../../../effects/looks/git.js';
import { isWithin } from '../../../effects/project.js';
import { type Change, differences, type Snapshot, type States } from './change.js';
import { filesAcrossCommits } from './commits.js';
import { Copier, unkeptOf } from './copier.js';
import { digestOf, type Entries, type Entry, isFolder, isSame, MOVED_IN } from './entry.js';
import { type Look, lookAt, programsIn, withDigests } from './snapshot.js';

const NO_COPY: Entry = { type: 'unkept', stamp: 'no copy' };
const GIT_MODE = { link: 0o120000, submodule: 0o160000 };

/** The folders below the top of the tree that hold any of these paths. */
function foldersHolding(files: string[], tree: string): Set<string> {
  const folders = new Set<string>();
  for (const file of files)
    for (let at = path.dirname(file); at.length > tree.length && !folders.has(at); at = path.dirname(at))
      folders.add(at);
  return folders;
}

/** A file's bytes from its blob. Git may have stored it with other line ends, which the size tells. */
function bytesOf(blob: Buffer, { size }: Indexed): Buffer | undefined {
  if (blob.length === size || size === 0) return blob;
  const withReturns = Buffer.from(blob.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
  return withReturns.length === size ? withReturns : undefined;
}

/** One work tree now, set against its snapshot. */
class Comparison {
  readonly before: Entries;
  readonly after: Entries = {};
  readonly #survey: TreeSurvey;
  readonly #hidden: Set<string>;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly now: Look,
    private readonly index: GitIndex | undefined,
    private readonly since: number,
  ) {
    this.before = { ...snapshot.entries };
    this.#survey = now.survey ?? new TreeSurvey(snapshot.tree, []);
    this.#hidden = new Set([...snapshot.unseen, ...snapshot.skipped]);
  }

  /** What was not looked at before cannot be called new, whatever git says of it now. */
  #wasSeen(file: string): boolean {
    const { tree, entries } = this.snapshot;
    if (file in entries || this.#indexed(file)) return true;
    return (
      isWithin(tree, file) && ![file, ...foldersHolding([file], tree)].some((at) => this.#hidden.has(at))
    );
  }

  #indexed(file: string): Indexed | undefined {
    const indexed = this.index?.get(file.slice(this.snapshot.tree.length + 1).replaceAll(path.sep, '/'));
    return indexed?.mode === GIT_MODE.submodule ? undefined : indexed;
  }

  #isOld(file: string): boolean {
    const born = this.#survey.statsAt(file)?.birthtimeMs ?? 0;
    return born > 0 && born < this.since;
  }

  /** `later` has what later calls found, which takes the place of what is there now. */
  async readNow(copier: Copier, later: Entries, clean: string[]): Promise<Entries> {
    const survey = this.#survey;
    for (const file of new Set([...Object.keys(this.before), ...survey.found.keys(), ...clean])) {
      if (!this.#wasSeen(file)) continue;
      const stats = survey.found.get(file) ?? survey.statsAt(file);
      const isUnread = stats && (isSame(this.before[file], unkeptOf(stats)) || this.#isNewAndLarge(file));
      this.after[file] = isUnread ? unkeptOf(stats) : await copier.entryOf(file, stats);
    }
    for (const file of survey.unseen)
      if (this.#wasSeen(file) && !(file in this.before))
        this.after[file] = { type: 'unkept', stamp: 'unseen' };
    for (const file of this.snapshot.unseen)
      if (!survey.statsAt(file) && !survey.unseen.includes(file)) this.before[file] = NO_COPY;
    for (const [file, entry] of Object.entries(later)) if (this.#wasSeen(file)) this.after[file] = entry;
    return this.after;
  }

  #isNewAndLarge(file: string): boolean {
    return this.#survey.tooLarge.has(file) && this.before[file]?.type !== 'file';
  }

  /** Git knows only whether a file is a program, so the rest of its mode is taken from what is there now. */
  #modeOf(file: string, indexed: Indexed, modes: Map<string, number | undefined>): number {
    const now = this.after[file];
    if (now?.type !== 'file') return (indexed.mode & 0o100 ? 0o777 : 0o666) & ~umask();
    if ((modes.get(file) || indexed.mode) === indexed.mode) return now.mode;
    return indexed.mode & 0o100 ? now.mode | ((now.mode & 0o444) >> 2) : now.mode & ~0o111;
  }

  /** The old text of files that were clean comes from git. */
  async readFromGit(copier: Copier): Promise<void> {
    const clean = Object.keys(this.after).flatMap((file) => {
      const indexed = !(file in this.before) && this.#indexed(file);
      return indexed ? { file, indexed } : [];
    });
    let room = LIMITS.callBytes;
    const wanted = clean.filter(({ indexed: { size } }) => {
      if (size <= LIMITS.fileBytes) room -= size;
      return size <= LIMITS.fileBytes && room >= 0;
    });
    const ids = [...new Set(wanted.map(({ indexed }) => indexed.id))];
    const blobs = await blobsOf(this.snapshot.tree, ids).catch(orUnseen);
    const modes = new Map(this.now.status?.listed.map(({ file, mode }) => [file, mode]));
    for (const { file, indexed } of clean) {
      const blob = blobs?.get(indexed.id);
      const bytes = blob && bytesOf(blob, indexed);
      if (!bytes) this.before[file] = NO_COPY;
      else if (indexed.mode === GIT_MODE.link) this.before[file] = { type: 'link', to: bytes.toString() };
      else
        this.before[file] = {
          type: 'file',
          digest: await copier.keep(bytes),
          mode: this.#modeOf(file, indexed, modes),
        };
    }
  }

  /** A file that seems new and is older than the call was moved here. Unless one that has gone accounts for it, it must stay. */
  markMovedIn(): void {
    const { before, after } = differences(this.before, this.after);
    const files = Object.keys(before);
    const oldTexts = new Set(files.map((file) => digestOf(before[file])));
    const newTexts = new Set(files.map((file) => digestOf(after[file])));
    const gone = files.filter(
      (file) => !after[file] && digestOf(before[file]) && !newTexts.has(digestOf(before[file])),
    );
    const come = files.filter(
      (file) =>
        !before[file] && digestOf(after[file]) && !oldTexts.has(digestOf(after[file])) && this.#isOld(file),
    );
    if (come.length > gone.length) for (const file of come) this.before[file] = MOVED_IN;
  }

  /** Git lists no folders, so which of them came or went is told from the files. */
  async addFolders(copier: Copier): Promise<void> {
    const { tree, entries } = this.snapshot;
    const { before, after } = differences(this.before, this.after);
    const cameOrWent = Object.keys(before).filter((file) => !before[file] || !after[file]);
    if (cameOrWent.length === 0) return;
    const tracked = Array.from(this.index?.names() ?? [], (name) => path.join(tree, name));
    const held = foldersHolding(
      [...tracked, ...Object.keys(entries), ...this.#hidden].filter((file) => entries[file] !== null),
      tree,
    );
    // A folder that was moved here is old, and so are files in it. One that stood empty has only new files.
    const moved = foldersHolding(
      cameOrWent.filter((file) => !isFolder(after[file]) && this.#isOld(file)),
      tree,
    );
    for (const folder of new Set([
      ...cameOrWent.filter((file) => isFolder(after[file])),
      ...foldersHolding(cameOrWent, tree),
    ])) {
      if (folder in entries || this.before[folder]) continue;
      if (!(folder in this.after))
        this.after[folder] = await copier.entryOf(folder, this.#survey.statsAt(folder));
      const now = this.after[folder] ?? null;
      if (held.has(folder))
        this.before[folder] = isFolder(now) ? now : { type: 'folder', mode: 0o777 & ~umask() };
      else if (isFolder(now) && this.#isOld(folder) && !moved.has(folder)) this.before[folder] = now;
    }
  }
}

/** What has changed in a work tree since a call's snapshot of it. */
export async function changesSince(
  snapshot: Snapshot,
  change: Change,
  copier: Copier,
  later: Entries,
): Promise<States> {
  const { tree, head, programs, entries } = snapshot;
  const look = await lookAt(tree, { asksGit: snapshot.index !== undefined, isAfter: true });
  const bytes = snapshot.index && (await copier.shelf.read(snapshot.index));
  const index = bytes ? GitIndex.of(tree, bytes) : undefined;
  // With only one side of git's view, a clean file would pass for a new one.
  const now = snapshot.index && !(index && look.status) ? {} : look;
  const { status, survey } = now;
  const hasMoved = status && index && status.head !== head;
  const clean = hasMoved ? await filesAcrossCommits(change, tree, [index, status.index], copier.shelf) : [];
  const comparison = new Comparison(snapshot, now, index, change.watch?.since ?? 0);
  await withDigests(tree, copier, () => comparison.readNow(copier, later, clean));
  await comparison.readFromGit(copier.keeps ? copier : new Copier(copier.shelf, true));
  comparison.markMovedIn();
  await comparison.addFolders(copier);
  const isHeadGone = hasMoved && head && !(await holdsCommit(tree, head));
  const states = differences(comparison.before, comparison.after);
  const missed = isHeadGone
    ? `git no longer holds the earlier commits of ${tree}`
    : !survey && `${tree} could not be compared after the call`;
  return {
    ...states,
    heads: hasMoved && head && !isHeadGone ? { [tree]: head } : undefined,
    committed: hasMoved ? Object.keys(entries).filter((file) => !survey?.found.has(file)) : undefined,
    rigged: programs && programs !== programsIn(tree) ? [tree] : undefined,
    missed: missed ? [missed] : undefined,
  };
}
