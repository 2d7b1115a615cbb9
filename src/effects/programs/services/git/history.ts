import { CURRENT_BRANCH, literal, SOME_NAME, STAND_IN } from '../../../shell/arg.js';
import type { Program, Programs } from '../../program.js';
import type { Use } from '../../use.js';
import { placeInGitFolder } from './own-folder.js';
import { NOT_IGNORED, onPathspecs, ownTree, showsContents, topFolder } from './paths.js';
import { looksAtChanges, looksAtMatches, looksAtObjects, looksAtUncommitted } from './secrets.js';

const PATCH = `-p -u -c -U* -W --patch --unified --cc --patch-with-stat --patch-with-raw --word-diff --color-words --binary
  --function-context --remerge-diff --diff-merges --check`;
const SUMMARY = '--stat --numstat --shortstat --name-only --name-status --quiet -s --no-patch --raw';
const DIFF = `${PATCH} ${SUMMARY} -a -b -w -z -R -r -t -m -D -B* -C* -M* --summary --compact-summary --dirstat --color --no-color
  --color-moved --minimal --patience --histogram --find-renames --find-copies --no-renames
  --find-copies-harder --full-index --abbrev --no-abbrev --relative --text --ignore-all-space --ignore-space-change --exit-code
  --ignore-space-at-eol --ignore-cr-at-eol --ignore-blank-lines --ignore-submodules --submodule --no-ext-diff --no-textconv
  --no-prefix --pickaxe-all --pickaxe-regex --cached --staged --merge-base
  --ours --theirs --base --root --no-commit-id`;
const WALK = `-# -i -E -F -P -g -q --all --branches --tags --remotes --not --oneline --graph --decorate --no-decorate --format
  --pretty --abbrev-commit --no-abbrev-commit --reverse --merges --no-merges --first-parent --ancestry-path --follow --left-right
  --left-only --right-only --cherry --cherry-pick --cherry-mark --boundary --topo-order --date-order --author-date-order --source
  --parents --children --full-history --simplify-by-decoration --simplify-merges --all-match --invert-grep --regexp-ignore-case
  --extended-regexp --fixed-strings --perl-regexp --walk-reflogs --reflog --no-walk --max-parents --min-parents --notes --no-notes
  --relative-date --show-signature --no-show-signature --use-mailmap --count --objects --merge --full-diff`;
const WALK_TEXT = `-n -S -G --max-count --skip --since --after --until --before --author --committer --grep --date --exclude --glob
  --find-object`;

export const SHOWING: Program = {
  flags: `${DIFF} ${WALK}`,
  text: `${WALK_TEXT} -L -I --word-diff-regex --inter-hunk-context --diff-algorithm --diff-filter --src-prefix
    --dst-prefix --stat-width --stat-count`,
  read: '-O',
  write: '--output',
  code: '--ext-diff --textconv --stdin',
  operands: 'text',
  does: 'read',
};

const hasAny = (use: Use, names: string) => use.has(names.replaceAll('*', ''));

export function showsChanges(use: Use): void {
  showsContents(use);
  looksAtChanges(use);
}

/** Searching for a text also tells whether a file has it. An unlisted option may print changes, as `--dd` does. */
const asksForPatch = (use: Use) => hasAny(use, `${PATCH} -S -G`) || use.hasUnlisted;

const showsPatch = (use: Use) => !hasAny(use, SUMMARY) || asksForPatch(use);

export function log(use: Use): void {
  if (asksForPatch(use)) showsChanges(use);
  for (const { value } of use.values('-L'))
    if (value === undefined) use.doubt('give -L a literal value');
    else use.path('read', literal(value.slice(value.lastIndexOf(':') + 1)));
}

function diff(use: Use): void {
  const { operands } = use;
  // Git compares any two paths, with all in them, once one of them is outside a repository.
  const leaves =
    !ownTree(use) ||
    operands.some(({ start }) => /^(?:[a-z]:)?[\\/]|(?:^|[\\/])\.\.(?:[\\/]|$)/i.test(start));
  if (use.has('--no-index') || (operands.length === 2 && leaves))
    for (const arg of operands) use.path('read', arg, {});
  if (!use.has('--no-index') && showsPatch(use)) showsChanges(use);
}

function grep(use: Use): void {
  const [before, paths] = use.splitAtDashes();
  const hasPattern = use.has('-e -f');
  const either = before.slice(hasPattern ? 0 : 1);
  if (!hasPattern && before.length === 0) paths.shift();
  const reach = use.has('--no-index --no-exclude-standard') ? {} : NOT_IGNORED;
  onPathspecs(use, 'read', paths.length > 0 ? paths : either, reach);
  use.mention(either);
  looksAtMatches(use);
  // The first may be a revision, which is searched whole.
  if (paths.length === 0 && either.length === 1 && !/[./*]/.test(either[0]?.start ?? ''))
    use.here('read', { reach });
}

function revParse(use: Use): void {
  const words = use.args.map(({ value }) => value ?? '?').join(' ');
  const top = topFolder(use);
  const place = placeInGitFolder(use, words);
  // It prints back what it does not understand, so only these forms have a known output.
  if (words === '--show-toplevel' && top) use.output = literal(top);
  else if (place) use.output = { ...literal(place), mayFail: true };
  else if (words === '--abbrev-ref HEAD') use.output = CURRENT_BRANCH;
  else if (/^--abbrev-ref @\{u(?:pstream)?\}$/.test(words)) use.output = SOME_NAME;
  else if (/^(?:(?:--short(?:=\d+)?|--verify) \w[\w/.~^-]*|HEAD[~^\d]*)$/.test(words)) use.output = STAND_IN;
}

const listing = (flags: string, text?: string): Program => ({ flags, text, operands: 'text', does: 'read' });

/** The commands that only look. */
export const HISTORY: Programs = {
  'log whatchanged rev-list': { ...SHOWING, more: log },
  'show range-diff': {
    ...SHOWING,
    more(use) {
      showsContents(use);
      if (showsPatch(use)) looksAtChanges(use);
      log(use);
    },
  },
  'diff diff-tree diff-index diff-files': { ...SHOWING, flags: `${SHOWING.flags} --no-index`, more: diff },
  shortlog: listing(
    `${WALK} -s -n -e --summary --numbered --committer --email --group`,
    '--since --after --until --before --author --grep',
  ),
  'blame annotate': {
    flags:
      '-b -c -e -f -l -n -p -s -t -w -C* -M* --porcelain --line-porcelain --show-email --root --abbrev --first-parent',
    text: '-L --date --since --ignore-rev',
    read: '-S --contents --ignore-revs-file',
    operands: 'text',
    does: 'read',
    more: showsContents,
  },
  grep: {
    flags: `-# -a -c -E -F -G -h -H -i -I -l -L -n -o -p -P -q -r -v -w -W -z --cached --untracked --no-index --exclude-standard
      --no-exclude-standard --line-number --ignore-case --count --name-only --files-with-matches --files-without-match --color
      --no-color --extended-regexp --fixed-strings --perl-regexp --word-regexp --invert-match --only-matching --full-name
      --heading --break --and --or --not --all-match --quiet --column --show-function --function-context --recurse-submodules`,
    text: '-e -A -B -C -m --context --after-context --before-context --max-count --max-depth --threads',
    read: '-f',
    code: '-O --open-files-in-pager --textconv',
    operands: 'text',
    more: grep,
  },
  'cat-file': {
    flags: '-p -t -s -e --batch --batch-command --batch-check --batch-all-objects --buffer --unordered',
    code: '--textconv --filters',
    operands: 'text',
    does: 'read',
    more(use) {
      if (use.has('--batch --batch-command')) use.doubt('name the objects that it prints');
      if (use.has('-t -s -e')) return;
      showsContents(use);
      looksAtObjects(use);
    },
  },
  status: {
    ...listing(`-s -b -v -z -u* --short --branch --long --porcelain --verbose --untracked-files --ignored --show-stash
    --ignore-submodules --ahead-behind --no-ahead-behind --renames --no-renames --column --no-column`),
    more: (use) => void ((use.has('-v --verbose') || use.hasUnlisted) && looksAtUncommitted(use, 'all')),
  },
  'rev-parse': {
    ...listing(`-q --quiet --verify --short --abbrev-ref --symbolic --symbolic-full-name --show-toplevel --show-prefix --show-cdup
      --git-dir --git-common-dir --absolute-git-dir --git-path --path-format --is-inside-work-tree --is-inside-git-dir --all
      --is-bare-repository --is-shallow-repository --show-superproject-working-tree --show-object-format --branches --tags --remotes`),
    more: revParse,
  },
  'merge-base': {
    ...listing('-a --all --is-ancestor --fork-point --octopus --independent'),
    more(use) {
      if (use.invocation.options.length === 0) use.output = STAND_IN;
    },
  },
  'ls-files': {
    ...listing(
      `-c -d -f -i -k -m -o -s -t -u -v -z --cached --deleted --ignored --modified --others --stage --unmerged --directory --eol
      --no-empty-directory --exclude-standard --error-unmatch --full-name --recurse-submodules --abbrev --debug --deduplicate`,
      '-x --exclude --format --with-tree',
    ),
    // git looks for that file from the top of the work tree.
    code: '-X --exclude-from',
  },
  'ls-tree': listing(
    '-d -l -r -t -z --long --name-only --name-status --object-only --full-name --full-tree --abbrev',
    '--format',
  ),
  'for-each-ref': listing(
    '--merged --no-merged --contains --no-contains --ignore-case',
    '--format --sort --count --points-at --exclude',
  ),
  'show-ref': listing(
    '-d -q -s --head --heads --branches --tags --verify --exists --hash --abbrev --quiet --dereference',
  ),
  'describe name-rev': listing(
    '--all --tags --always --long --dirty --abbrev --contains --exact-match --first-parent --name-only',
    '--match --exclude --candidates --refs',
  ),
  'check-ignore check-attr': listing(
    '-a -n -q -v -z --all --cached --quiet --verbose --non-matching --no-index --stdin',
  ),
  'check-ref-format': listing('--branch --normalize --allow-onelevel'),
  'cherry count-objects show-branch verify-pack verify-commit verify-tag version': listing(
    '-a -r -s -v -H --all --verbose --human-readable',
  ),
  fsck: listing(
    '--full --strict --dangling --no-dangling --unreachable --no-reflogs --connectivity-only --no-progress --name-objects',
  ),
  'merge-tree': {
    ...listing('-z --write-tree --name-only --messages --no-messages', '--merge-base'),
    // Its older form takes the base too, and prints the changes.
    more: (use) =>
      void ((use.operands.length > 2 || use.operands.some(({ splits }) => splits)) && looksAtChanges(use)),
  },
  help: listing('-a -g --all --guides'),
};
