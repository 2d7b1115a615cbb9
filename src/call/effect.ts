import type { Project, Site } from './site.js';

export const EFFECT_KINDS = [
  'read',
  'write',
  'delete',
  'discard',
  'run',
  'fetch',
  'send',
  'system',
  'other',
] as const;
export type EffectKind = (typeof EFFECT_KINDS)[number];

/** Which files under a folder an effect extends to. With nothing set, all of them. */
export interface Reach {
  skipsHidden?: boolean;
  /** It leaves out what git ignores. */
  skipsIgnored?: boolean;
  /** It leaves out what git already tracks. */
  skipsTracked?: boolean;
  followsLinks?: boolean;
  /** Globs, of which a file's name must match one. */
  names?: string[];
  /** Globs for the names of files and folders that it leaves out. */
  except?: string[];
  exceptFiles?: string[];
  exceptFolders?: string[];
  /** Globs for names that it reaches even if they are hidden or ignored. */
  evenIfSkipped?: string[];
  /** The names are split at blanks and quotes on their way, so the files are known only if none has any. */
  asWords?: boolean;
  /** Further tests may leave any of them out. */
  isPicked?: boolean;
  /** For a copy or a move: the files are those of this folder, under the same names. */
  from?: string;
}

export interface Sought {
  /** A line is found only if it has all the texts of one of these lists. */
  texts?: string[][];
  ignoresCase?: boolean;
}

/** One thing that a call does. */
export interface Effect {
  kind: EffectKind;
  /** A path, a URL or a destination. */
  target?: string;
  /** The target before `..` was taken out of it, which matters where it passes a link. */
  written?: string;
  reach?: Reach;
  /** The words that the condition `command` tests. Each unknown option or task has a command of its own. */
  command?: (string | undefined)[];
  /** The part of the shell line that causes it, as written. */
  source?: string;
  /** Why it cannot be judged, as advice for the model. With the kind `other`, it may then be any effect. */
  doubt?: string;
  /** Paths that it may read, and with the kind `other` may write. They count for ask and deny rules only. */
  mentions?: string[];
  /** How many words of `command` make a prefix that is narrow enough to remember. */
  prefix?: number;
  /** The destination is the project's own remote or forge. */
  known?: boolean;
  /** Its target is a secret file: by its name, its place or its text. */
  isSecret?: boolean;
  /** For a search: what it seeks. With no `texts`, it may print any line. */
  seeks?: Sought;
  /** Its files are no cause for a preset to ask, since none is shown, lost or made to run. Other rules judge them as ever. */
  isCleared?: boolean;
  /** Git fills its target with the files of a commit. */
  checksOut?: boolean;
  /** Its target is a new work tree, and so becomes part of the project. */
  joinsProject?: boolean;
  /** It neither shows nor changes what its files say, as with a listing, a change of mode or a formatter's write. */
  sparesText?: boolean;
  /** For a delete: it is a move, and this is where the files go. */
  movesTo?: string;
  /** No work is lost with its target, which is build output, or is only moved or added to. */
  losesNothing?: boolean;
  /** The script that an unknown command runs. */
  runsFile?: string;
  /** For an unknown command: the folder that it runs in, which is empty where that is not known. */
  folder?: string;
  /** It happens only if this path is a folder by then. */
  ifFolder?: string;
  /** For a push: the branch that it changes on the remote. */
  branch?: string;
  /** A file that says what the command runs, and that is not as the user last saw it. */
  recipe?: ChangedRecipe;
  /** A part of the description that needs the machine. What it finds takes this effect's place. */
  look?(ground: Ground): Promise<Effect[]>;
  /** For a person: the whole phrase, where the usual one for its kind would not be true. */
  says?: string;
  /** For a person: what is lost or done, such as "uncommitted changes". */
  what?: string;
  /** It costs the user money. */
  spends?: boolean;
  /** The body of the package script that it runs. */
  script?: string;
  /** The package that it installs. */
  installs?: string;
  /** It may go on after its line has ended. */
  isInBackground?: boolean;
  /** It stands for a whole tool of which nothing is known. */
  isUndescribed?: boolean;
}

export interface ChangedRecipe {
  file: string;
  before: string;
  after: string;
  /** For a list of packages: those that are new. */
  added?: string[];
}

/** What one of git's commands replaces in a work tree, as far as the repository shows it now. */
export interface Rewrite {
  files: string[];
  /** The symbolic links that it makes. */
  links: string[];
  /** It may replace others too, as with commits that are yet to be fetched. */
  mayBeAny?: boolean;
}

/** What a look stands on. */
export interface Ground {
  /** All that the call does, going by its words. */
  described: Effect[];
  /** What the call may have done by then. */
  earlier: Effect[];
  /** One for each of its git commands so far that replaces files. */
  rewrites: (() => Promise<Rewrite>)[];
  /** What git prints in that folder. There is nothing where git refuses, or has no repository to look at. */
  git(folder: string | undefined, ...args: string[]): Promise<string | undefined>;
}

/** What is known of the place where a call runs. */
export interface Scene {
  site: Site;
  project?: Project;
  /** Pays for work out of the call's budget. */
  spend(points: number): void;
}

export const isSameCommand = (one: Effect, other: Effect) => String(one.command) === String(other.command);

/** A move loses nothing, and nor does the deletion of build output. */
export const isDestructive = ({ kind, movesTo, losesNothing }: Effect) =>
  kind === 'discard' || (kind === 'delete' && !movesTo && !losesNothing);

/** What is left of an effect for the presets' asks about files, and for the label `secret`. */
export function withoutCleared(effect: Effect): Effect {
  if (!effect.isCleared) return effect;
  return effect.isSecret || !effect.reach ? { kind: effect.kind } : { ...effect, reach: undefined };
}

export const takesPath = (kind: EffectKind) =>
  kind === 'read' || kind === 'write' || kind === 'delete' || kind === 'run';

/** The presets know whatever prints variables by that command. */
export const SHOWS_SECRETS: Effect = {
  kind: 'read',
  command: ['printenv'],
  says: 'shows keys, passwords or variables',
};

/** Shorthand for a call, or a part of one, that may do anything. */
export const unjudged = (doubt: string, source?: string): Effect => ({ kind: 'other', doubt, source });

/** As `explain` and `replay` print it. */
export function publicForm({ kind, target, command, doubt }: Effect) {
  return { kind, target, command: command?.map((word) => word ?? '?').join(' '), doubt };
}
