import type { Effect } from '../../../../call/effect.js';
import { isDisposable } from '../../../project.js';
import { type Arg, literal } from '../../../shell/arg.js';
import type { Use } from '../../use.js';
import { ownTree } from './paths.js';

const REMOTE_NAME = /^\w[\w.-]*$/;
const LOCAL_PATH = /^(?:\.\.?(?:$|\/)|\/(?!\/))[^:\\]*$/;
const USUAL_REMOTE = literal('origin');

/** Anyone may have set up a repository in the temporary folder. */
const isUsers = (folder: string | undefined) => folder !== undefined && !isDisposable(folder);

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
    const known = isName
      ? Boolean(ownTree(use)) || isUsers(use.folder)
      : kind === 'fetch' &&
        LOCAL_PATH.test(value) &&
        use.around.scene.site.local &&
        isUsers(use.locate(remote));
    use.add({ kind, target, known, ...more });
    const folder = value.replace(/^file:\/\//, '');
    if (!isName && !folder.includes(':')) use.path(kind === 'send' ? 'write' : 'read', literal(folder));
  }
}
