import type { Ground } from '../../../../call/effect.js';
import { type Arg, exactly, literal } from '../../../shell/arg.js';
import type { Use } from '../../use.js';
import { contacts } from './contacts.js';
import { currentBranch, mayHaveSwitched, settingsOf } from './state.js';

interface Destination {
  /** There is none if that cannot be told. */
  remote?: Arg;
  /** An entry is `undefined` for what cannot be told. */
  branches: (string | undefined)[];
  isForced: boolean;
}

const shortName = (ref: string) => ref.replace(/^(?:refs\/)?heads\//, '');

/** Where git would send the push, by its settings for the branch that is checked out. */
async function destinationOf(use: Use, ground: Ground): Promise<Destination> {
  const [named, ...refspecs] = use.operands;
  const settings = await settingsOf(use, ground);
  const current = settings && !mayHaveSwitched(use, ground) ? await currentBranch(use, ground) : undefined;
  const setting = (key: string) => settings?.get(key);
  const remoteOf = (branch: string) =>
    setting(`branch.${branch}.pushremote`) ??
    setting('remote.pushdefault') ??
    setting(`branch.${branch}.remote`) ??
    'origin';
  const tracking = [...(settings?.keys() ?? [])].flatMap(
    (key) => /^branch\.(.*)\.(?:push)?remote$/s.exec(key)?.[1] ?? [],
  );
  // A branch that is made from one of a remote's tracks that remote.
  const remotes = [...(settings?.keys() ?? [])].flatMap((key) => /^remote\.(.*)\.url$/s.exec(key)?.[1] ?? []);
  const [only, other] = new Set(
    current ? [remoteOf(current)] : [...['', ...tracking].map(remoteOf), ...remotes],
  );
  const remote = named ?? (only && !other ? literal(only) : undefined);

  const [mode, mapped] = [setting('push.default'), setting(`remote.${remote?.value}.push`)];
  const landing = (branch?: string) =>
    mapped !== undefined || !branch
      ? undefined
      : shortName(
          (/^(?:upstream|tracking)$/.test(mode ?? '') && setting(`branch.${branch}.merge`)) || branch,
        );
  const branchOf = (refspec: Arg) => {
    const word = (refspec.likely ?? exactly(refspec))?.replace(/^\+/, '');
    if (word === undefined || word.includes('*')) return undefined;
    if (word.includes(':')) return shortName(word.slice(word.lastIndexOf(':') + 1)) || undefined;
    return landing(/^(?:HEAD|@)$/.test(word) ? current : shortName(word));
  };
  const isMirror = setting(`remote.${remote?.value}.mirror`) === 'true';
  const pushesMany =
    use.has('--all --mirror --tags') || (refspecs.length === 0 && (mode === 'matching' || isMirror));
  const branches = refspecs.length > 0 ? refspecs.map(branchOf) : pushesMany ? [] : [landing(current)];
  return {
    remote,
    branches: pushesMany ? [...branches, undefined] : branches,
    isForced: isMirror || /^[+:]/.test(mapped ?? ''),
  };
}

export function push(use: Use): void {
  use.look(async (use, ground) => {
    const { remote, branches, isForced } = await destinationOf(use, ground);
    const isDryRun = use.has('-n --dry-run') && !use.hasUnlisted;
    const where = remote?.value ?? 'a remote that cannot be told';
    for (const branch of new Set(branches)) {
      const what =
        branch ?? (use.has('--all --mirror') ? 'every branch' : use.has('--tags') ? 'every tag' : undefined);
      const says = isDryRun
        ? `only tries a push to ${where}, and changes nothing`
        : `sends ${what ? `${what} ` : ''}to ${where} with git push`;
      // A rule that names no branch would cover every one. Only a replay, which has no repository to ask, goes without.
      const isTold = branch !== undefined || use.around.scene.project?.isGone || !use.around.scene.site.local;
      const more = { branch, says, ...(!isTold && { prefix: undefined }) };
      if (remote) contacts(use, 'send', remote, more);
      else use.add({ kind: 'send', doubt: 'name the remote and the branch', says });
    }

    const refspecs = use.operands.slice(1);
    const deletes = use.has('-d --delete') || refspecs.some(({ start }) => /^:./.test(start));
    const forces =
      isForced ||
      use.has('-f --force --force-with-lease --mirror --prune') ||
      refspecs.some(({ start, value, splits }) => /^[+:]/.test(start) || splits || (!value && !start));
    const names = branches.includes(undefined) ? 'branches' : branches.join(', ');
    const says = deletes ? `deletes ${names} on ${where}` : `may discard commits of ${names} on ${where}`;
    if ((deletes || forces) && !isDryRun) use.add({ kind: 'discard', says, prefix: undefined });
  });
}
