import { GITHUB, readsForge, writesForge } from '../../../forge.js';
import { literal } from '../../../shell/arg.js';
import { anyWords, changesSystem, NO_EFFECT, printsSecret, RUNS_CODE } from '../../common.js';
import type { Program, Programs } from '../../program.js';
import type { Use } from '../../use.js';
import { bringsIn } from '../git/rewrites.js';
import { API } from './api.js';
import { checkFilter, contacts } from './repository.js';

const REPO = '-R --repo';
const FORMAT = `${REPO} --json -q --jq -t --template -L --limit`;
const FILTERS =
  '-a -A -B -H -l -m -s -S --app --assignee --author --base --head --label --mention --milestone --search --state --type';
const BODY = { text: '-b --body', read: '-F --body-file --attach' };
const DETAILS = `${BODY.text} -t --title -B --base -m --milestone --type --parent`;

/** Under `gh repo`, the first operand is a repository. */
const namedBy = (use: Use) => (use.name[1] === 'repo' ? use.operands.slice(0, 1) : []);

const reading = (flags = '', text = ''): Program => ({
  flags,
  text: `${FORMAT} ${text}`,
  operands: 'text',
  more(use) {
    checkFilter(use);
    contacts(use, 'fetch', namedBy(use));
  },
});

const sending = ({ text = '', more, ...rest }: Program): Program => ({
  operands: 'text',
  ...rest,
  text: `${REPO} ${text}`,
  more(use) {
    contacts(use, 'send', namedBy(use));
    more?.(use);
  },
});

const discardsWith = (options: string, what: string) => (use: Use) => {
  if (use.has(options)) use.discard(what);
};

/** A change to an account, or to who may see or do what. It is never remembered. */
const GOVERNING = anyWords((use) => {
  use.add({ ...writesForge(GITHUB), prefix: undefined });
  use.other(use.args, false);
});

const DELETING = sending({
  flags: '-y --yes --all --cleanup-tag',
  more: (use) => use.discard('something on the forge'),
});

const group = (commands: Programs): Program => ({ flags: '--help', code: REPO, commands });

const DISCUSSING: Programs = {
  view: reading('-c --comments'),
  'list ls': reading('-d --draft', FILTERS),
  status: reading('-c --conflict-status'),
  'create new': sending({
    ...BODY,
    flags: '-d -f --draft --fill --fill-first --fill-verbose --dry-run --no-maintainer-edit',
    text: `${DETAILS} -a -H -l -p -r --assignee --head --label --project --reviewer`,
    read: `${BODY.read} -T --template --recover`,
  }),
  edit: sending({
    ...BODY,
    flags: '--remove-milestone',
    text: `${DETAILS} --add-assignee --add-label --add-project --add-reviewer --remove-assignee --remove-label --remove-project --remove-reviewer`,
  }),
  comment: sending({ ...BODY, flags: '--edit-last --create-if-none' }),
  'close reopen': sending({
    flags: '-d --delete-branch',
    text: '-c --comment -r --reason --duplicate-of',
    more: discardsWith('-d --delete-branch', 'a branch that is not merged'),
  }),
  'lock unlock pin unpin': sending({ text: '-r --reason' }),
};

function downloads(use: Use): void {
  contacts(use, 'fetch');
  use.add({ kind: 'write', doubt: 'the download decides which files are written; name one with --output' });
}

const COMMANDS: Programs = {
  api: API,
  pr: group({
    ...DISCUSSING,
    diff: reading('--name-only --patch', '--color -e --exclude'),
    checks: reading('--watch --fail-fast --required', '-i --interval'),
    'ready update-branch': sending({ flags: '--undo --rebase' }),
    review: sending({ ...BODY, flags: '-a -c -r --approve --comment --request-changes' }),
    merge: sending({
      ...BODY,
      flags: '-d -m -r -s --auto --disable-auto --delete-branch --merge --rebase --squash',
      text: `${BODY.text} -t --subject --match-head-commit`,
    }),
    revert: sending({ ...BODY, flags: '-d --draft', text: DETAILS }),
    'checkout co': {
      flags: '-f --force --detach',
      text: `${REPO} -b --branch --worktree`,
      operands: 'text',
      does: 'write',
      more(use) {
        for (const tree of use.values('--worktree')) use.path('write', tree, undefined, { checksOut: true });
        contacts(use, 'fetch');
        bringsIn(use, [], { mayFetch: true });
        discardsWith('-f --force', 'any commits that only a local branch has')(use);
      },
    },
  }),
  issue: group({ ...DISCUSSING, delete: DELETING, 'transfer develop': GOVERNING }),
  run: group({
    list: reading(
      '-a --all',
      '-b -c -e -s -u -w --branch --commit --created --event --status --user --workflow',
    ),
    view: reading('-v --verbose --log --log-failed --exit-status', '-a -j --attempt --job'),
    watch: reading('--compact --exit-status', '-i --interval'),
    'rerun cancel': sending({ flags: '-d --debug --failed --force', text: '-j --job' }),
    download: {
      text: `${REPO} -n --name -p --pattern`,
      write: '-D --dir',
      operands: 'text',
      more: downloads,
    },
    delete: DELETING,
  }),
  workflow: group({
    'list view': reading('-a -y --all --yaml', '-r --ref'),
    'run enable disable': GOVERNING,
  }),
  release: group({
    'list view': reading('--exclude-drafts --exclude-pre-releases', '-O --order'),
    'create new edit upload': sending({
      flags: '-d -p --draft --prerelease --latest --generate-notes --notes-from-tag --verify-tag --clobber',
      text: '-n -t --notes --title --target --tag --notes-start-tag',
      read: '-F --notes-file',
      more(use) {
        for (const file of use.operands.slice(1))
          if (/[*?[]/.test(file.start)) use.doubt('name the files one by one');
          else use.path('read', file.value ? literal(file.value.replace(/#.*/s, '')) : file);
        // An answer for a release's text says nothing of which files may be published.
        if (use.operands.length > 1 && use.name.at(-1) !== 'upload')
          use.add({ ...writesForge(GITHUB), command: ['gh', 'release', 'upload'], prefix: undefined });
        discardsWith('--clobber', 'files of the release')(use);
      },
    }),
    download: {
      flags: '--clobber --skip-existing',
      text: `${REPO} -A --archive -p --pattern -O --output`,
      write: '-D --dir',
      operands: 'text',
      more(use) {
        const file = use.values('-O --output').at(-1);
        if (!file) return downloads(use);
        contacts(use, 'fetch');
        if (file.value !== '-') use.path('write', file);
      },
    },
    'delete delete-asset': DELETING,
  }),
  repo: group({
    view: reading('', '-b --branch'),
    list: reading('--archived --no-archived --fork --source', '-l --language --topic --visibility'),
    clone: {
      operands: 'text',
      more(use) {
        const [source, folder, ...options] = use.operands;
        if (options.length > 0 || use.invocation.dashesAt !== undefined)
          use.doubt('give it no options for git');
        contacts(use, 'fetch', namedBy(use));
        const name = source?.value
          ?.replace(/(?:\.git)?\/*$/, '')
          .split('/')
          .at(-1);
        use.path('write', folder ?? literal(name || '.'), undefined, { checksOut: true });
      },
    },
    delete: DELETING,
    'create new edit fork rename archive unarchive sync deploy-key set-default autolink': GOVERNING,
    'read-file read-dir': {
      ...reading('', '--ref'),
      write: '-o --output',
      more: (use) => {
        checkFilter(use);
        contacts(use, 'fetch');
      },
    },
  }),
  label: group({
    list: reading('', '-S --search --order --sort'),
    'create edit': sending({ flags: '-f --force', text: '-c -d -n --color --description --name' }),
    delete: DELETING,
    clone: GOVERNING,
  }),
  'cache ruleset rs': group({ 'list view check': reading(), delete: DELETING }),
  'secret variable': group({ list: reading('', '-e --env -o --org'), 'set delete remove get': GOVERNING }),
  'gist project org ssh-key gpg-key': {
    syntax: 'none',
    commands: {
      'list view item-list field-list': reading(
        '-r --raw --files --public --secret --closed',
        '-f --filename --owner --format',
      ),
    },
    more: GOVERNING.more,
  },
  search: group({
    'code commits issues prs repos': reading(
      '--archived --draft --merged --include-prs --no-assignee --no-label',
      `--assignee --author --base --head --label --language --match --owner --state --sort --order --created --updated --closed
      --filename --extension --involves --mentions --review --review-requested --stars --topic`,
    ),
  }),
  status: { text: '-e --exclude -o --org', more: (use) => use.add(readsForge(GITHUB)) },
  auth: {
    syntax: 'none',
    commands: {
      status: {
        flags: '-a -t --active --show-token',
        text: '-h --hostname',
        more: (use) =>
          use.has('-t --show-token') ? printsSecret(use, 'a token') : use.add(readsForge(GITHUB)),
      },
      'token git-credential': anyWords((use) => printsSecret(use, 'a token')),
    },
    more: changesSystem,
  },
  'alias config extension extensions ext codespace cs copilot agent-task': RUNS_CODE,
  'help version': NO_EFFECT,
};

export const GH: Program = { ...group(COMMANDS), flags: '--version --help' };
