import { isDisposable } from '../../../project.js';
import { type Arg, literal } from '../../../shell/arg.js';
import { anyWords, RUNS_CODE } from '../../common.js';
import type { Programs } from '../../program.js';
import type { Use } from '../../use.js';
import { changesSettings, makesBareRepository, ownTree } from './paths.js';
import { MERGING, STRATEGY } from './refs.js';

const REMOTE_NAME = /^\w[\w.-]*$/;
const USUAL_REMOTE = literal('origin');
const TRANSFER = '-4 -6 -q -v --quiet --verbose --progress --no-progress';
const FETCHING = `${TRANSFER} -f -p -t --all --force --prune --no-prune --tags --no-tags --unshallow --dry-run --recurse-submodules
  --no-recurse-submodules --no-write-fetch-head --set-upstream`;
const DEPTH = '-j --jobs --depth --deepen --shallow-since --filter';

function contacts(use: Use, kind: 'fetch' | 'send', remote: Arg = USUAL_REMOTE): void {
  const { value } = remote;
  if (value === undefined) use.add({ kind, doubt: 'name the remote with a literal word' });
  else if (value.includes('::')) use.doubt('its address names a program to run; use the name of a remote');
  else {
    const isName = REMOTE_NAME.test(value) && use.name.at(-1) !== 'clone';
    // A rule for the project's `origin` must not cover another repository's.
    const target = isName && !ownTree(use) ? `${value} of ${use.folder ?? 'an unknown folder'}` : value;
    // Anyone may have set up a repository in the temporary folder.
    const isUsers = Boolean(ownTree(use)) || (use.folder !== undefined && !isDisposable(use.folder));
    use.add({ kind, target, known: isName && isUsers });
    const folder = value.replace(/^file:\/\//, '');
    if (!isName && !folder.includes(':')) use.path(kind === 'send' ? 'write' : 'read', literal(folder));
  }
}

function fetches(use: Use): void {
  const [remote, ...refspecs] = use.operands;
  contacts(use, 'fetch', remote);
  const local = refspecs.filter(({ value }) => value === undefined || /:(?!refs\/remotes\/)./.test(value));
  if (local.length > 0) use.here('write');
  if (local.some(({ start }) => start.startsWith('+') || use.has('-f --force -p --prune')))
    use.discard('commits that only a local branch has');
}

function push(use: Use): void {
  const [remote, ...refspecs] = use.operands;
  contacts(use, 'send', remote);
  const forces = use.has('-f -d --force --force-with-lease --delete --mirror --prune');
  if (
    forces ||
    refspecs.some(({ start, value, splits }) => /^[+:]/.test(start) || splits || (!value && !start))
  )
    use.discard('commits on the remote');
}

function clone(use: Use): void {
  const [source, folder] = use.operands;
  if (!source) return;
  contacts(use, 'fetch', source);
  if (use.has('--bare --mirror')) makesBareRepository(use);
  const name = /([^/:]+?)(?:\/?\.git)?\/*$/.exec(source.value ?? '')?.[1];
  use.path('write', folder ?? (name ? literal(name) : source));
}

export const REMOTES: Programs = {
  fetch: {
    flags: `${FETCHING} -n`,
    text: DEPTH,
    code: '--upload-pack --multiple -m --stdin --refmap -u --update-head-ok',
    operands: 'text',
    more: fetches,
  },
  pull: {
    flags: `${FETCHING} ${MERGING} -r --rebase --no-rebase`,
    text: '--depth -X --strategy-option',
    code: `--upload-pack ${STRATEGY}`,
    operands: 'text',
    does: 'write',
    more: fetches,
  },
  push: {
    flags: `${TRANSFER} -d -f -n -u --all --tags --follow-tags --set-upstream --dry-run --porcelain --atomic --no-verify --force
      --force-with-lease --force-if-includes --delete --mirror --prune`,
    text: '-o --push-option',
    code: '--receive-pack --exec --repo',
    operands: 'text',
    more: push,
  },
  'ls-remote': {
    flags: '-b -h -q -t --heads --branches --tags --refs --symref --quiet --exit-code --get-url',
    text: '--sort',
    code: '--upload-pack --exec',
    operands: 'text',
    more: (use) => contacts(use, 'fetch', use.operands[0]),
  },
  clone: {
    flags: `${TRANSFER} -n --no-checkout --bare --mirror --single-branch --no-single-branch --no-tags --sparse --recursive --recurse-submodules --shallow-submodules`,
    text: `${DEPTH} -b -o --branch --origin`,
    code: '-u -c --upload-pack --config --template --separate-git-dir --bundle-uri',
    operands: 'text',
    more: clone,
  },
  remote: {
    flags: '-v --verbose',
    commands: {
      'get-url': { flags: '--push --all', operands: 'text', does: 'read' },
      'show update prune': {
        flags: '-n -p --prune --dry-run',
        operands: 'text',
        more(use) {
          for (const remote of use.operands.length > 0 ? use.operands : [undefined])
            contacts(use, 'fetch', remote);
        },
      },
      // These decide where a remote's name leads.
      'add set-url rename remove rm set-head set-branches': anyWords(changesSettings),
    },
    more: (use) => (use.operands.length > 0 ? use.other(use.operands.slice(0, 1)) : use.here('read')),
  },
  submodule: {
    flags: '-q --quiet',
    commands: {
      'status summary': { flags: '--cached --recursive', operands: 'text', does: 'read' },
      'init sync add set-url set-branch deinit absorbgitdirs': anyWords(changesSettings),
      update: {
        flags: '-f -q --force --quiet --init --recursive --remote',
        text: DEPTH,
        operands: 'text',
        does: 'write',
        more(use) {
          use.add({ kind: 'fetch', target: 'submodules' });
          if (use.has('-f --force')) use.discard('uncommitted changes in submodules');
        },
      },
      foreach: RUNS_CODE,
    },
    more: (use) => (use.operands.length > 0 ? use.other(use.operands.slice(0, 1)) : use.here('read')),
  },
};
