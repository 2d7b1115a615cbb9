import type { Effect } from '../../../../call/effect.js';
import { isDisposable, realPath } from '../../../project.js';
import { type Arg, literal } from '../../../shell/arg.js';
import type { Use } from '../../use.js';
import { ownTree } from './paths.js';

const REMOTE_NAME = /^\w[\w.-]*$/;
const LOCAL_PATH = /^(?:\.\.?(?:$|\/)|\/(?!\/))[^:\\]*$/;
const USUAL_REMOTE = literal('origin');

/** Anyone may have set up a repository in the temporary folder. */
const isUsers = (folder: string | undefined) => folder !== undefined && !isDisposable(folder);

/** Whether it only lists the branches of a repository on this machine, or clones the project itself. */
function bringsNothingNew(use: Use, remote: Arg): boolean {
  const { site, project } = use.around.scene;
  const folder = site.local && LOCAL_PATH.test(remote.start) ? use.locate(remote) : undefined;
  if (!folder) return false;
  if (use.name.at(-1) === 'ls-remote') return isUsers(folder);
  return use.name.at(-1) === 'clone' && Boolean(project?.folders.map(realPath).includes(realPath(folder)));
}

export function contacts(
  use: Use,
  kind: 'fetch' | 'send',
  remote: Arg = USUAL_REMOTE,
  more?: Partial<Effect>,
): void {
  const { value } = remote;
  if (value === undefined) use.add({ kind, doubt: 'name the remote with a literal word' });
  else if (value.includes('::')) use.doubt('its address names a program to run; use the name of a remote');
  else {
    const isName = REMOTE_NAME.test(value) && use.name.at(-1) !== 'clone';
    // A rule for the project's `origin` must not cover another repository's.
    const target = isName && !ownTree(use) ? `${value} of ${use.folder ?? 'an unknown folder'}` : value;
    const known = isName ? Boolean(ownTree(use)) || isUsers(use.folder) : bringsNothingNew(use, remote);
    use.add({ kind, target, known, ...more });
    const folder = value.replace(/^file:\/\//, '');
    if (!isName && !folder.includes(':')) use.path(kind === 'send' ? 'write' : 'read', literal(folder));
  }
}
