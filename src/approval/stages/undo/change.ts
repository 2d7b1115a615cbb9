import type { Root } from '../../../effects/footprint/survey.js';
import { isWithin } from '../../../effects/project.js';
import { type Entries, isFolder, isSame } from './entry.js';

/** What one call did to the shelf, so that it can be taken back if the call does not run. */
export interface Traces {
  /** The copies that it needs, each with its time, which any later use changes. */
  added?: Record<string, number>;
  /** For those that were there already: the time that they had. */
  redated?: Record<string, number>;
}

/** A work tree as it was before a call. For a file that it leaves out, git has the text. */
export interface Snapshot {
  tree: string;
  /** The name on the shelf of a copy of git's index. A folder that is not in git has none. */
  index?: string;
  head?: string;
  entries: Entries;
  unseen: string[];
  skipped: string[];
  /** A digest of the programs that the repository has git run. */
  programs?: string;
}

/** What was at each path that differs, and what is. */
export interface States {
  before: Entries;
  after: Entries;
  /** Paths whose new state may be somebody else's work. */
  unsure?: string[];
  /** The work trees in which HEAD moved, each with the commit that it was at. */
  heads?: Record<string, string>;
  /** The files whose uncommitted work went into a commit. */
  committed?: string[];
  /** The repositories in which git's own programs changed. */
  rigged?: string[];
  /** In words, what could not be compared. */
  missed?: string[];
}

/** What is needed to find out what a call has changed, until its end is noted. */
export interface Watch extends Traces {
  roots: Root[];
  snapshots?: Snapshot[];
  /** Digests of the texts that the call was given. */
  texts: string[];
  /** When it began, by the clock that dates files. */
  since?: number;
  /** The client was told to ask its user, who may say no. */
  isAsked?: boolean;
  isInBackground?: boolean;
  /** Whose commits it makes or takes in, where its commands say. */
  commits?: 'own' | 'others';
  /** What it had done when it returned and left work running, or when its user moved on. */
  known?: States;
  /** Its user has moved on, so nothing later is taken for its work. */
  isOver?: boolean;
}

/** What one call, or one undo, did to files. Until `after` is noted, `before` has all that the call names. */
export interface Change extends Omit<States, 'after' | 'rigged'> {
  id: string;
  time: number;
  /** The order of calls, which no setting of the clock can upset. */
  start?: number;
  end?: number;
  caller: string;
  server: string;
  tool: string;
  conversation?: string;
  project?: string;
  after?: Entries;
  watch?: Watch;
  /** It was found by comparing, so it may hold what another call did meanwhile. */
  isCompared?: boolean;
  /** The files that such a call is known to write or delete. */
  named?: string[];
  /** In words, what it may change and undo cannot put back. */
  gaps: string[];
  /** Some of those are files. */
  isPartial?: boolean;
  /** Paths that the call may remove, and that hold work of which no copy was kept. */
  unkept?: string[];
  /** The call read or changed a secret file. */
  touchesSecret?: boolean;
  /** Its copies were made before the user answered their client's prompt. */
  hasWaited?: boolean;
  /** What the user was told about it. */
  alert?: string;
  /** For an undo: the changes that it takes back. */
  undoes?: string[];
  /** The files of each of those that it takes back. Where this is missing, all of them. */
  undid?: Record<string, string[]>;
  isUnfinished?: boolean;
}

export const startOf = ({ start, time }: Change) => start ?? time;

export const isComparedIn = ({ isCompared, named }: Change, file: string) =>
  Boolean(isCompared && !named?.includes(file));

export const isNamedIn = (roots: Root[], file: string) =>
  roots.some(({ path, deep }) => file === path || (deep && file.startsWith(path) && isWithin(path, file)));

/** The paths that differ, without the folders. */
export const filesIn = ({ before, after }: States) =>
  Object.keys(before).filter((file) => !isFolder(before[file] ?? after[file]));

/** Both states, of just the paths where they differ. */
export function differences(before: Entries, after: Entries): States {
  const changed = Object.keys({ ...before, ...after }).filter((file) => !isSame(before[file], after[file]));
  return only({ before, after }, changed);
}

export function only({ before, after }: States, files: string[]): States {
  const pick = (entries: Entries) => Object.fromEntries(files.map((file) => [file, entries[file] ?? null]));
  return { before: pick(before), after: pick(after) };
}
