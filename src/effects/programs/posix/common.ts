import { mapValues } from '../../../base/json/values.js';
import type { Reach } from '../../../call/effect.js';
import { isFolder } from '../../project.js';
import { type Arg, literal } from '../../shell/arg.js';
import type { Programs } from '../program.js';
import type { Use } from '../use.js';

export const SPARES_TEXT = { sparesText: true };

export const HERE = literal('.');

/** The word itself. One that stands for many files has none. */
export const textOf = (arg: Arg | undefined) => (arg?.reach ? undefined : arg?.value);

export const orHere = (args: Arg[]) => (args.length > 0 ? args : [HERE]);

/** All that is under it. What `find` found may be a folder, so the tests that picked it say nothing of its files. */
export const under = (arg: Arg, reach: Reach = {}): Arg => ({
  ...arg,
  reach: arg.reach
    ? { followsLinks: arg.reach.followsLinks || reach.followsLinks, isPicked: arg.reach.isPicked }
    : reach,
});

/** All that is under it, unless it is known to be no folder. */
export function whole(use: Use, arg: Arg, reach?: Reach): Arg {
  return use.around.scene.site.local && !isFolder(use.locate(arg) ?? '') ? arg : under(arg, reach);
}

/** The globs, if every matcher reads them all alike. */
export function plainGlobs(globs: (string | undefined)[]): string[] | undefined {
  const plain = globs.filter((glob): glob is string => /^[\w.*?@-]+$/.test(glob ?? ''));
  return plain.length > 0 && plain.length === globs.length ? plain : undefined;
}

export const lists = (use: Use, arg: Arg) => use.path('read', arg, arg.reach, SPARES_TEXT);

/** For a program that shows names and sizes, and no contents. */
export function listsFolders(use: Use): void {
  for (const arg of orHere(use.operands)) lists(use, arg);
}

/** For a program that would take a late option for the file to write. */
export function wantsOptionsFirst(use: Use): void {
  if (use.invocation.options.some(({ position }) => position > 0)) use.doubt('put its options first');
}

/** Adds what nearly every program of GNU's kind has: two options, and long options that may be cut short. */
export const withHelp = (programs: Programs): Programs =>
  mapValues(programs, (program) => ({
    ...program,
    abbreviates: true,
    flags: `${program.flags ?? ''} --help --version`,
  }));

/** Only an empty folder can go that way, so no work is discarded, however many are tried. */
export const removesIfEmpty = (use: Use, folder: Arg, reach = folder.reach) =>
  use.path('delete', { ...folder, reach: undefined }, reach, { ...SPARES_TEXT, losesNothing: true });
