import { homeOf } from '../../../paths.js';
import { exactly, literal } from '../../../shell/arg.js';
import { lookUp } from '../../../tables.js';
import { anyWords, changesSystem, printsSecret } from '../../common.js';
import type { Program, Programs } from '../../program.js';
import type { Use } from '../../use.js';
import { HISTORY } from './history.js';
import { PATCHES } from './patches.js';
import { changesSettings } from './paths.js';
import { REFS } from './refs.js';
import { REMOTES } from './remotes.js';
import { looksAtSettings } from './secrets.js';
import { WORK_TREE } from './work-tree.js';

/** Settings for `-c` that neither run a program nor change where anything goes. */
const HARMLESS_SETTING =
  /^(?:(?:user\.(?:name|email)|(?:color|advice)\.[\w.]+|core\.(?:quotepath|autocrlf|abbrev)|init\.defaultbranch|(?:commit|tag)\.gpgsign|diff\.(?:renames|noprefix|algorithm)|gc\.auto)=.*|(?:core|sequence)\.editor=(?:true|:)|core\.pager=(?:cat)?|core\.fsmonitor=false)$/is;
const CHANGES_CONFIG = '-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section';

/** Who commits can run nothing, and is as easily said with `-c`. */
const namesAuthor = ({ args }: Use) =>
  args.length === 2 &&
  /^user\.(?:name|email)$/.test(args[0]?.value ?? '') &&
  /^[^-\n][^\n]*$/.test(args[1]?.value ?? '');

function config(use: Use): void {
  const [first, ...rest] = use.operands;
  const asks =
    use.has('-l --list --get --get-all --get-regexp --get-urlmatch') ||
    /^(?:get|list)$/.test(first?.value ?? '');
  const reads = !use.has(CHANGES_CONFIG) && (asks || (rest.length === 0 && first?.value?.includes('.')));
  const files = use.values('-f --file');
  const [key] = /^(?:get|list)$/.test(first?.value ?? '') ? rest : use.operands;
  const isOneKey = key?.value !== undefined && !use.has('--get-regexp --get-urlmatch');
  if (reads && !use.has('--name-only'))
    looksAtSettings(use, (name) => !isOneKey || name.toLowerCase() === key.value?.toLowerCase());
  if (reads) use.mention(use.args);
  else if (use.has('--global'))
    use.path('write', literal(`${homeOf(use.around.scene.site) ?? ''}/.gitconfig`));
  else if (use.has('--system')) changesSystem(use);
  else if (files.length === 0 && namesAuthor(use)) use.here('write');
  else changesSettings(use);
  for (const file of files) use.path(reads ? 'read' : 'write', file);
}

const GIT_COMMANDS: Programs = {
  ...HISTORY,
  ...WORK_TREE,
  ...PATCHES,
  ...REFS,
  ...REMOTES,
  config: {
    syntax: 'leading',
    flags: `${CHANGES_CONFIG} -l -z --list --get --get-all --get-regexp --get-urlmatch --global --system --local --worktree --null
      --show-origin --show-scope --name-only --bool --int --path --includes --no-includes`,
    text: '-f --file --type --default',
    code: '--blob',
    operands: 'text',
    more: config,
  },
  'credential credential-store credential-cache credential-osxkeychain credential-manager': anyWords((use) =>
    printsSecret(use, 'a password'),
  ),
  [`filter-branch filter-repo difftool mergetool for-each-repo hook instaweb daemon send-email send-pack fetch-pack http-push
    fast-import merge-index remote-ext web--browse`]: anyWords((use) =>
    use.doubt('it can run programs or rewrite history; use plain git commands'),
  ),
};

/** Each of their own commands stops at `--help` too. That of `bisect` or `submodule` may run it. */
const HAS_COMMANDS = /^(?:worktree|stash|remote|notes)$/;

const asksForHelp = (name: string, { commands = {} }: Program, words: (string | undefined)[]) =>
  words.at(-1) === '--help' &&
  (words.length === 1 || (words.length === 2 && HAS_COMMANDS.test(name) && lookUp(commands, words[0] ?? '')));

export const GIT: Program = {
  syntax: 'leading',
  flags:
    '-P -v -h --no-pager --no-optional-locks --no-replace-objects --literal-pathspecs --no-advice --version --help',
  text: '-c',
  folder: '-C',
  code: '-p --paginate --exec-path --config-env --git-dir --work-tree --namespace --bare --icase-pathspecs',
  operands: 'text',
  more(use) {
    if (use.values('-c').some(({ value, start }) => !HARMLESS_SETTING.test(value ?? `${start}?`)))
      use.doubt('a setting given with -c can run a program; do without it');
    const [first, ...rest] = use.operands;
    if (!first) return;
    const command = lookUp(GIT_COMMANDS, first.value ?? '');
    // What is not listed may be an alias or a plug-in, whose next word says what it does.
    if (!command) use.other(use.operands, true, Math.min(use.operands.length, 2));
    else if (!asksForHelp(first.start, command, rest.map(exactly)))
      use.nested.continueAs(command, rest, [first.start]);
  },
};
