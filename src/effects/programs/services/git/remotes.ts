import { literal } from '../../../shell/arg.js';
import { anyWords, RUNS_CODE } from '../../common.js';
import type { Programs } from '../../program.js';
import type { Use } from '../../use.js';
import { contacts } from './contacts.js';
import { changesSettings, makesBareRepository } from './paths.js';
import { push } from './push.js';
import { MERGING, STRATEGY } from './refs.js';
import { bringsIn, fillsFolder } from './rewrites.js';
import { looksAtAddresses } from './secrets.js';

const TRANSFER = '-4 -6 -q -v --quiet --verbose --progress --no-progress';
const FETCHING = `${TRANSFER} -f -p -t --all --force --prune --no-prune --tags --no-tags --unshallow --dry-run --recurse-submodules
  --no-recurse-submodules --no-write-fetch-head --set-upstream`;
const DEPTH = '-j --jobs --depth --deepen --shallow-since --filter';

function fetches(use: Use): void {
  const [remote, ...refspecs] = use.operands;
  contacts(use, 'fetch', remote);
  const local = refspecs.filter(({ value }) => value === undefined || /:(?!refs\/remotes\/)./.test(value));
  if (local.length > 0) use.here('write');
  if (local.some(({ start }) => start.startsWith('+') || use.has('-f --force -p --prune')))
    use.discard('any commits that only a local branch has');
  if (use.has('-f --force') && (use.has('-t --tags') || refspecs.some(({ value }) => value === 'tag')))
    use.discard('any local tags that differ from those of the remote');
}

function clone(use: Use): void {
  const [source, folder] = use.operands;
  if (!source) return;
  contacts(use, 'fetch', source);
  if (use.has('--bare --mirror')) makesBareRepository(use);
  const name = /([^/:]+?)(?:\/?\.git)?\/*$/.exec(source.value ?? '')?.[1];
  const target = folder ?? (name ? literal(name) : source);
  use.path('write', target, undefined, { checksOut: true });
  fillsFolder(use, target, use.values('-b --branch').at(-1), use.locate(source));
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
    more(use) {
      const [remote, ...branches] = use.operands;
      const tips = branches.map(({ value }) => literal(`${remote?.value}/${value}`));
      fetches(use);
      bringsIn(use, tips.length > 0 ? tips : [literal('@{upstream}')], { mayFetch: true });
    },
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
    more(use) {
      contacts(use, 'fetch', use.operands[0]);
      if (use.has('--get-url') || use.operands.length === 0) looksAtAddresses(use);
    },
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
      'get-url': { flags: '--push --all', operands: 'text', does: 'read', more: looksAtAddresses },
      'show update prune': {
        flags: '-n -p --prune --dry-run',
        operands: 'text',
        more(use) {
          for (const remote of use.operands.length > 0 ? use.operands : [undefined])
            contacts(use, 'fetch', remote);
          looksAtAddresses(use);
        },
      },
      // These decide where a remote's name leads.
      'add set-url rename remove rm set-head set-branches': anyWords(changesSettings),
    },
    more(use) {
      if (use.operands.length > 0) return use.other(use.operands.slice(0, 1));
      use.here('read');
      if (use.has('-v --verbose')) looksAtAddresses(use);
    },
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
