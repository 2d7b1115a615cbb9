import type { Effect, Ground } from '../../../../call/effect.js';
import { entriesIn } from '../../../looks/git.js';
import { exactly } from '../../../shell/arg.js';
import type { Use } from '../../use.js';

/** What other commands of the line may have changed by then. */
export function earlierChanges({ name, args }: Use, { earlier }: Ground): Effect[] {
  const own = String([...name, ...args.map(({ value }) => value)]);
  return earlier.filter(({ kind, command }) => kind !== 'read' && String(command) !== own);
}

export const isAsNow = (use: Use, ground: Ground) => earlierChanges(use, ground).length === 0;

/** Whether one of these commands of git's comes earlier in the line. */
export function hasRun(ground: Ground, use: Use, names: RegExp): boolean {
  return earlierChanges(use, ground).some(
    ({ command = [], prefix = 2 }) =>
      /(?:^|\/)g(?:it|h)$/.test(command[0] ?? '') &&
      command.slice(1, prefix).some((word) => names.test(word ?? '')),
  );
}

export const mayHaveSwitched = (use: Use, ground: Ground) =>
  hasRun(ground, use, /^(?:checkout|co|switch|rebase|branch|symbolic-ref|bisect|init|clone)$/);

/** A name such as `HEAD~1` may by then stand for another commit. */
export const mayHaveMoved = (use: Use, ground: Ground) =>
  mayHaveSwitched(use, ground) ||
  hasRun(ground, use, /^(?:commit|reset|merge|pull|fetch|cherry-pick|revert|am|tag|update-ref|stash)$/);

export const mayNameAnother = (revision: string, use: Use, ground: Ground) =>
  /HEAD|@|[~^]/.test(revision) && mayHaveMoved(use, ground);

export const mayHaveStaged = (use: Use, ground: Ground) =>
  hasRun(ground, use, /^(?:add|stage|mv|rm|restore|update-index|apply)$/);

/** The command's options as git can be given them again, less those whose names match. There are none if one is not known. */
export function optionsOf(use: Use, leftOut: RegExp): string[] | undefined {
  const words = use.invocation.options
    .filter(({ name }) => !leftOut.test(name))
    .flatMap(({ name, kind, value }) => {
      const text = value && exactly(value);
      if ((kind !== 'flags' && kind !== 'text') || (value && text === undefined)) return [undefined];
      if (text === undefined) return [name];
      if (name === '-#') return [`-${text}`];
      return name.startsWith('--') ? [`${name}=${text}`] : kind === 'text' ? [name, text] : [name + text];
    });
  return words.every((word) => word !== undefined) ? words : undefined;
}

/** Its operands with `--` in its place. There are none if one is not known, or could pass for an option. */
export function operandsOf({ operands, invocation: { dashesAt } }: Use): string[] | undefined {
  const words = operands.map(exactly);
  if (
    !words.every((word) => word !== undefined) ||
    words.slice(0, dashesAt).some((word) => word.startsWith('-'))
  )
    return undefined;
  return dashesAt === undefined ? words : words.toSpliced(dashesAt, 0, '--');
}

/** The settings in force, by their keys as git spells them. */
export async function settingsOf({ folder }: Use, { git }: Ground): Promise<Map<string, string> | undefined> {
  const listed = await git(folder, 'config', '-z', '--list');
  const pairs = entriesIn(listed).map((entry) => entry.split('\n'));
  return listed === undefined ? undefined : new Map(pairs.map(([key = '', value = 'true']) => [key, value]));
}

export async function currentBranch({ folder }: Use, { git }: Ground): Promise<string | undefined> {
  return (
    (await git(folder, 'symbolic-ref', '--quiet', 'HEAD'))?.trim().replace(/^refs\/heads\//, '') || undefined
  );
}
