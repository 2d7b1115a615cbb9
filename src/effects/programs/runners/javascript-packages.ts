import { type Arg, literal } from '../../shell/arg.js';
import { lookUp } from '../../tables.js';
import { ASKS_EACH_TIME, anyWords, INLINE, printsEnvironment } from '../common.js';
import type { Program, Programs } from '../program.js';
import type { Use } from '../use.js';
import { BUN_BUILD, BUN_RUNTIME, BUN_TEST } from './javascript.js';
import { JAVASCRIPT_CHECKS } from './javascript-checks.js';
import { isMissing } from './manifests.js';
import { everyPackage, hasScript, judgeScripts, packagesOf, runScript } from './scripts.js';
import {
  both,
  CHANGES_TOOLS,
  check,
  installer,
  oneOf,
  orElse,
  publisher,
  report,
  runFile,
  runProgram,
  suite,
  type Tool,
  tool,
} from './tool.js';

const REGISTRY = 'the npm registry';
const SHARED: Tool = {
  flags:
    '-s --silent --quiet --verbose --json --no-color --offline --prefer-offline --if-present --ignore-scripts --no-progress',
  text: '--loglevel',
  code: `--script-shell --shell --node-options --userconfig --globalconfig --registry --git --editor --browser --call
    --shell-mode --pnpmfile --global-pnpmfile --use-yarnrc`,
};
const NPM = both(SHARED, {
  flags: '--workspaces -ws --include-workspace-root',
  text: '-w --workspace',
  folder: '--prefix -C',
});
const PNPM = both(SHARED, {
  flags: '-r --recursive -w --workspace-root --parallel --stream --no-bail',
  text: '-F --filter',
  folder: '-C --dir',
});
const YARN = both(SHARED, { flags: '--non-interactive', folder: '--cwd' });
const BUN = both(both(SHARED, BUN_RUNTIME), { flags: '--workspaces', text: '-F --filter', folder: '--cwd' });

const INSTALL: Tool = {
  flags: `-D -E -O -P -d -f --save --save-dev --save-exact --save-optional --save-peer --no-save --dev --exact --production
    --prod --frozen-lockfile --no-frozen-lockfile --immutable --lockfile-only --package-lock-only --no-package-lock --no-audit
    --no-fund --legacy-peer-deps --force --dry-run --foreground-scripts --latest`,
  text: '--omit --include',
  global: '-g --global --location',
};
const INSTALL_SCRIPTS = 'preinstall install postinstall prepublish preprepare prepare postprepare'.split(' ');
const PACK_SCRIPTS = ['prepack', 'prepare', 'postpack'];
const PUBLISH_SCRIPTS = ['prepublishOnly', ...PACK_SCRIPTS, 'publish', 'postpublish'];

const running = (names: string[], packages: typeof everyPackage) => (use: Use) => {
  const words = use.args.map(({ value }) => value ?? 'false');
  const isUndone = words.some((word) => /^false$|^--no-ig|^--ignore-scripts=/.test(word));
  if (!use.has('--ignore-scripts') || isUndone) judgeScripts(use, packages(use), names);
};

function lookUpPackage(use: Use): void {
  const [name] = use.operands;
  const plain = /^((?:@[\w.-]+\/)?\w[\w.-]*)(?:@[\w.^~<>=* -]+)?$/.exec(name?.value ?? '');
  if (name && !plain) use.other([name]);
  else use.add({ kind: 'fetch', target: REGISTRY, known: true });
}

const PROGRAM_OF_PACKAGE: Record<string, string> = {
  '@biomejs/biome': 'biome',
  '@playwright/test': 'playwright',
};
const INSTALLED_ELSEWHERE = oneOf('tsx ts-node turbo rimraf cross-env');

/** Runs a package's program. That downloads it, unless it is one of the project's tools and `usesInstalled`. */
const packageRunner = (shared: Tool, usesInstalled: boolean) =>
  tool(
    both(shared, {
      syntax: 'leading',
      flags: '-y --yes --no --no-install --bun -q',
      text: '-p --package',
      code: '-c',
      operands: 'text',
      more(use) {
        const [spec, ...rest] = use.operands;
        if (!spec?.value) return use.inlineCode();
        const name = lookUp(PROGRAM_OF_PACKAGE, spec.value) ?? spec.value;
        const isTool = lookUp(JAVASCRIPT_CHECKS, name) !== undefined || INSTALLED_ELSEWHERE.test(name);
        for (const named of use.values('-p --package')) use.other([named]);
        if (!usesInstalled || !isTool || isMissing(name, use.folder, use.around.scene)) use.other([spec]);
        const program = literal(name.replace(/(?<=.)@[^/]*$/, '').replace(/^.*[/:]/, ''));
        runProgram(use, [program, ...(rest[0]?.value === '--' ? rest.slice(1) : rest)]);
      },
    }),
  );

/** npm reads its own options after the package's name too, up to `--`. */
const npmExec = anyWords((use) => {
  const end = use.args.findIndex(({ value }) => value === '--');
  const own = end < 0 ? use.args : use.args.slice(0, end);
  const name = own.findIndex(({ start }) => !start.startsWith('-'));
  if (name >= 0 && own.slice(name).some(({ start }) => start.startsWith('-')))
    use.doubt('put "--" before the program that it runs');
  use.nested.continueAs(npx, use.args);
});
// `--prefix` stays unknown, since it does not move the program to that folder.
const npx = packageRunner(SHARED, true);

const SETTINGS = anyWords((use) => {
  const words = [...use.name.slice(1), ...use.args.map(({ value }) => value)].join(' ');
  if (/^(?:config )?get (?:registry|prefix|cache|store-dir)$/.test(words)) use.here('read');
  else if (/^(?:config |c )?(?:get|list|ls)\b|^token/.test(words)) printsEnvironment(use);
  else use.nested.continueAs(CHANGES_TOOLS, use.args);
});

/** The commands that all four managers have. */
const commandsOf = (shared: Tool): Programs => ({
  'install i ci add a update up upgrade': installer({
    ...both(shared, INSTALL),
    more: running(INSTALL_SCRIPTS, everyPackage),
  }),
  'uninstall remove rm un prune dedupe rebuild': check({
    ...both(shared, INSTALL),
    operands: 'text',
    more: running(INSTALL_SCRIPTS, everyPackage),
  }),
  'ls list ll why explain root bin prefix help': report(
    both(shared, { flags: '-a --all -g --global --long --parseable --prod --dev', text: '--depth --omit' }),
  ),
  'outdated audit': installer(both(shared, { flags: '--production --prod', text: '--audit-level --omit' })),
  'view info show v': tool({ ...shared, operands: 'text', more: lookUpPackage }),
  pack: installer(
    both(shared, {
      flags: '--dry-run',
      write: '--pack-destination',
      more: running(PACK_SCRIPTS, packagesOf),
    }),
  ),
  publish: publisher(
    REGISTRY,
    both(shared, {
      flags: '--dry-run --provenance',
      text: '--tag --access',
      more: running(PUBLISH_SCRIPTS, packagesOf),
    }),
  ),
  'unpublish deprecate dist-tag owner access team star': publisher(REGISTRY, shared),
  'config c get set token': SETTINGS,
  'link ln unlink global login logout adduser setup self-update env cache store plugin': CHANGES_TOOLS,
  'explore edit': INLINE,
  'version pkg init create npm patch workspaces recursive multi m': ASKS_EACH_TIME,
});

function runNpmScript(use: Use, [script, ...rest]: Arg[]): void {
  // npm has a script of its own by this name.
  if (script?.value === 'env') printsEnvironment(use);
  if (script) runScript(use, script, rest);
  else use.here('read');
}

const npmScript = (...name: string[]) =>
  tool({
    ...NPM,
    operands: 'text',
    more: (use) => runNpmScript(use, [...name.map(literal), ...use.operands]),
  });

const npm = suite(
  NPM,
  {
    ...commandsOf(NPM),
    'run run-script': npmScript(),
    'test t': npmScript('test'),
    start: npmScript('start'),
    'exec x': npmExec,
  },
  // npm takes any abbreviation of a command, and many misspellings.
  orElse(ASKS_EACH_TIME),
);

/** pnpm, Yarn and Bun run a script by a name, or else a file or a program. */
function runByName(use: Use, packages = packagesOf(use), [name, ...words] = use.operands): void {
  const rest = words[0]?.value === '--' ? words.slice(1) : words;
  const value = name?.value ?? '-';
  if (!name) use.here('read');
  else if (packages.some((manifest) => hasScript(manifest, value))) runScript(use, name, rest, packages);
  else if (use.name[0] === 'bun' && /^-$|\/|\.\w+$/.test(value)) runFile(use, [name, ...rest]);
  else if (lookUp(JAVASCRIPT_CHECKS, value) || PROGRAMS.test(value) || packages.length > 0)
    runProgram(use, [name, ...rest]);
  else runScript(use, name, rest, packages);
}
const PROGRAMS = oneOf('node tsx ts-node bun deno npx npm sh bash zsh env python3? rm rimraf cross-env');

function manager(shared: Tool, own: Programs, whenBare?: string): Program {
  const run = tool({ ...shared, syntax: 'leading', operands: 'text', more: (use) => runByName(use) });
  const commands: Programs = {
    ...commandsOf(shared),
    'run run-script': run,
    dlx: packageRunner(SHARED, false),
    ...own,
  };
  return suite(shared, commands, (use) => {
    const isBare = use.args.every(({ start }) => start.startsWith('-'));
    const bare = isBare && (lookUp(commands, whenBare ?? '') ?? INLINE);
    use.nested.continueAs(bare || run, use.args, [bare ? (whenBare ?? 'run') : 'run']);
  });
}

/** After a filter, Bun takes the name of one of its commands for a script's. */
const orScript = (name: string, command: Program): Program => {
  const script = tool({
    ...BUN,
    operands: 'text',
    more: (use) => runScript(use, literal(name), use.operands),
  });
  return anyWords((use) =>
    use.nested.continueAs(/^(?:--filter|-F)/.test(use.args[0]?.start ?? '') ? script : command, use.args),
  );
};

const yarnWorkspace = tool({
  ...YARN,
  syntax: 'leading',
  operands: 'text',
  more(use) {
    const [name, ...words] = use.operands;
    const [found, ...others] = name ? packagesOf(use, [name]) : [];
    if (others.length > 0) use.doubt('name one of the workspaces');
    use.nested.run([literal('yarn'), ...words], { folder: found?.folder ?? use.folder });
  },
});

export const JAVASCRIPT_PACKAGES: Programs = {
  npm,
  npx,
  pnpm: manager(PNPM, {
    exec: tool(
      both(PNPM, { syntax: 'leading', code: '-c', operands: 'text', more: (use) => runInPackages(use) }),
    ),
  }),
  pnpx: packageRunner(SHARED, false),
  yarn: manager(YARN, { workspace: yarnWorkspace, exec: INLINE }, 'install'),
  bun: manager(BUN, {
    test: orScript('test', BUN_TEST),
    build: orScript('build', BUN_BUILD),
    x: packageRunner(BUN_RUNTIME, true),
    pm: suite({}, { 'ls bin hash': report({ flags: '--all -g' }) }),
    'exec repl': INLINE,
    upgrade: CHANGES_TOOLS,
  }),
  bunx: packageRunner(BUN_RUNTIME, true),
  corepack: suite({}, { 'enable disable install prepare use up': CHANGES_TOOLS }, (use) =>
    runProgram(use, use.args),
  ),
};

/** With a filter, the program runs in each package's folder. */
function runInPackages(use: Use): void {
  const packages = use.has('-r --recursive -F --filter -w --workspace-root') ? packagesOf(use) : [];
  if (packages.length === 0) runProgram(use);
  for (const { folder } of packages) use.nested.run(use.operands, { folder });
}
