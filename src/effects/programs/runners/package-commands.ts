import { ASKS_EACH_TIME, anyWords, CHANGES_TOOLS, INLINE, printsEnvironment } from '../common.js';
import type { Programs } from '../program.js';
import type { Use } from '../use.js';
import { everyPackage, judgeScripts, packagesOf } from './scripts.js';
import { installer, publisher, report, runner, suite, type Tool, tool } from './tool.js';

const REGISTRY = 'the npm registry';
export const EVERY_MANAGER: Tool = {
  flags:
    '-s --silent --quiet --verbose --json --no-color --offline --prefer-offline --if-present --ignore-scripts --no-progress',
  text: '--loglevel',
  code: `--script-shell --shell --node-options --userconfig --globalconfig --registry --git --editor --browser --call
    --shell-mode --pnpmfile --global-pnpmfile --use-yarnrc`,
};

const INSTALL_SCRIPTS = 'preinstall install postinstall prepublish preprepare prepare postprepare'.split(' ');
const PACK_SCRIPTS = ['prepack', 'prepare', 'postpack'];
const PUBLISH_SCRIPTS = ['prepublishOnly', ...PACK_SCRIPTS, 'publish', 'postpublish'];

const running = (names: string[], packages: typeof everyPackage) => (use: Use) => {
  const words = use.args.map(({ value }) => value ?? 'false');
  const isUndone = words.some((word) => /^false$|^--no-ig|^--ignore-scripts=/.test(word));
  if (!use.has('--ignore-scripts') || isUndone) judgeScripts(use, packages(use), names);
};

const INSTALL: Tool = {
  flags: `-D -E -O -P -d -f --save --save-dev --save-exact --save-optional --save-peer --no-save --dev --exact --production
    --prod --frozen-lockfile --no-frozen-lockfile --immutable --lockfile-only --package-lock-only --no-package-lock --no-audit
    --no-fund --legacy-peer-deps --force --dry-run --foreground-scripts --latest`,
  text: '--omit --include',
  global: '-g --global --location',
  more: running(INSTALL_SCRIPTS, everyPackage),
};

const PACKAGE_OR_SCOPE = /^(?:@[\w.-]+\/)?\w[\w.-]*(?:@[\w.^~<>=* -]+)?$|^@[\w.-]+(?::[\w.-]+)?$/;

function lookUpPackage(use: Use): void {
  const [name] = use.operands;
  if (name && !PACKAGE_OR_SCOPE.test(name.value ?? '')) use.other([name]);
  else use.add({ kind: 'fetch', target: REGISTRY, known: true });
}

const lookUpIn = (shared: Tool) => tool(shared, { operands: 'text', more: lookUpPackage });

/** A command that changes what the registry holds, unless its first word has it list that. */
const listsOrChanges = (shared: Tool, listing: string) =>
  suite(shared, { [listing]: lookUpIn(shared) }, publisher(REGISTRY, shared));

const SETTINGS = anyWords((use) => {
  const words = [...use.name.slice(1), ...use.args.map(({ value }) => value)].join(' ');
  if (/^(?:config )?get (?:registry|prefix|cache|store-dir)$/.test(words)) use.here('read');
  else if (/^(?:config |c )?(?:get|list|ls)\b|^token/.test(words)) printsEnvironment(use);
  else use.nested.continueAs(CHANGES_TOOLS, use.args);
});

/** The commands that npm, pnpm, Yarn and Bun all have. */
export const commandsOf = (shared: Tool): Programs => ({
  'install i ci add a update up upgrade': installer(shared, INSTALL),
  'uninstall remove rm un prune dedupe rebuild': runner(shared, INSTALL),
  'ls list ll why explain root bin prefix help': report(shared, {
    flags: '-a --all -g --global --long --parseable --prod --dev',
    text: '--depth --omit',
  }),
  'outdated audit': installer(shared, { flags: '--production --prod', text: '--audit-level --omit' }),
  'view info show v': lookUpIn(shared),
  pack: installer(shared, {
    flags: '--dry-run',
    write: '--pack-destination',
    more: running(PACK_SCRIPTS, packagesOf),
  }),
  publish: publisher(REGISTRY, shared, {
    flags: '--dry-run --provenance',
    text: '--tag --access',
    more: running(PUBLISH_SCRIPTS, packagesOf),
  }),
  'dist-tag owner team': listsOrChanges(shared, 'ls list'),
  access: listsOrChanges(shared, 'list get ls-packages ls-collaborators'),
  'unpublish deprecate star': publisher(REGISTRY, shared),
  'config c get set token': SETTINGS,
  'link ln unlink global login logout adduser setup self-update env cache store plugin': CHANGES_TOOLS,
  'explore edit': INLINE,
  'version pkg init create npm patch workspaces recursive multi m': ASKS_EACH_TIME,
});
