// What becomes of a shell line for a client whose sandbox has been set up.
import type { Call } from '../call/call.js';
import type { Effect } from '../call/effect.js';
import { hasSecretName } from '../effects/secrets/names.js';
import type { Trial } from './policy-rule.js';
import { type Finding, type Verdict, verdictOf } from './verdict.js';

type Tried<Via = unknown> = Verdict<Via> & { trials: Trial<Via>[] };

/** Nobody vouches for the line: the client confines it, or else asks. */
const LEFT_TO_SANDBOX: Finding<never> = { id: 'sandbox', action: 'allow', label: "the client's sandbox" };

const LEAVES_SANDBOX: Finding<never> = {
  id: 'built-in:sandbox',
  action: 'ask',
  label: 'a built-in rule',
  reason: 'Outside the sandbox it can reach all your files and the network.',
  needsPerson: true,
};

/** As `explain`, `replay` and the record name a verdict. */
export const nameOfVerdict = ({ action, findings }: Verdict<unknown>) =>
  findings.some(({ id }) => id === LEFT_TO_SANDBOX.id) ? 'sandbox' : action;

/** A word that could be a file's name or path. */
const NAME_IN_CODE = /(?<![\w~$./-])[\w~$./-]*[./_][\w./-]+/g;
/** Unless it is in quotes, as a file's name would be. */
const PROPERTY = /^[\w.]+\.(?:env|key)$/;
const ALL_OF_PROJECT = String.raw`["']?(?:(?:\w+\.(?:get)?cwd|os\.homedir|Path\.home)\(|~|\$HOME|\.{1,2}|\*|/(?:home|Users|root)?)/?\*?(?=["'\s;)]|$)`;

/** A sandbox hides neither variables nor the project's secrets, and neither it nor undo keeps git's own data. */
const BEYOND_SANDBOX = [
  /\b(?:environ|ENV|ENVIRON|process\.env|Bun\.env|Deno\.env\.toObject|printenv|os\.Environ)\b(?!\s*(?:\.\w|[[{]))/,
  /\b(?:environ|process\.env)\.(?:items|values|copy)\b|\bgetenv\(\)|dotenv\b/,
  /\b[A-Z_]*(?:SECRET|TOKEN|PASSW(?:OR)?D|CREDENTIAL|_KEY)[A-Z_]*\b/,
  /["'](?:secrets|credentials)["']/,
  /(?<![\w/.-])(?:\.\/)?\.git(?![\w.-])/,
  /\bbfg\b|\b(?:git|hub)\b[^\n;|&]{0,80}?\b(?:stash\W+(?:drop|clear)|branch\W+-[DM]|reflog|prune|gc|repack|update-ref|filter-\w+)\b/,
  new RegExp(
    String.raw`\b(?:rm|chmod|chown) (?:[\w-]+ ){1,3}${ALL_OF_PROJECT}|\b(?:rmtree|rmSync|rm|rm_rf)\(${ALL_OF_PROJECT}`,
  ),
];
/** These have another process do their work, and that one is not confined. */
const HANDS_OVER = /^(?:docker|podman|nerdctl|tmux|screen|osascript|open|xdg-open|systemd-run)$/;

function namesWhatMustBeAsked(text: string): boolean {
  const names = text.match(NAME_IN_CODE) ?? [];
  const isQuoted = (name: string) => new RegExp(`["']${name.replaceAll('.', '\\.')}["']`).test(text);
  return (
    BEYOND_SANDBOX.some((pattern) => pattern.test(text)) ||
    names.some((name) => hasSecretName(name) && (!PROPERTY.test(name) || isQuoted(name)))
  );
}

const isNew = ({ recipe, installs }: Effect) => Boolean(recipe || installs);

/** Inline code, a program that is not known, or a word that cannot be worked out. A new package or recipe is none of those. */
function isUnread(effect: Effect): boolean {
  if (effect.kind === 'other') return !isNew(effect);
  return effect.doubt !== undefined && ['read', 'write', 'delete', 'run'].includes(effect.kind);
}

/** No option makes one of these change the repository. */
const ONLY_SHOWS = /^(?:log|show|diff|status|ls-files|ls-tree|rev-parse)$/;

/** Git can destroy what no sandbox and no undo keeps. So only a word or an option of a command that reads may be unknown. */
function staysInside({ command = [], source, doubt }: Effect, all: Effect[]): boolean {
  const [program = '', name = ''] = command;
  if (program !== 'git') return !HANDS_OVER.test(program);
  const isUnlistedOption = !doubt && ONLY_SHOWS.test(name);
  const kinds = all
    .filter((other) => other.source === source && other.kind !== 'other')
    .map(({ kind }) => kind);
  return (
    (isUnlistedOption || /not literal|literal words/.test(doubt ?? '')) &&
    kinds.length > 0 &&
    kinds.every((kind) => kind === 'read')
  );
}

/** Whether all that stops a line is what cannot be read of it. */
function isForSandbox({ action, findings, trials }: Tried, effects: Effect[], line: string): boolean {
  const isDoubtAlone = ({ id, isPreset, doubt, effects: doubted }: Finding<unknown>) =>
    id === 'default' || (isPreset && doubt && doubted?.every(isUnread));
  const covered = new Set(
    trials.flatMap(({ rule, effects = [] }) => (rule.action === 'allow' ? effects : [])),
  );
  // Code in another folder is as unknown as any other program.
  const isLeft = (effect: Effect) =>
    isUnread(effect) || (effect.kind === 'run' && !covered.has(effect) && !isNew(effect));
  return (
    action === 'ask' &&
    findings.every(isDoubtAlone) &&
    effects.some(isLeft) &&
    effects.every((effect) => covered.has(effect) || (isLeft(effect) && staysInside(effect, effects))) &&
    !namesWhatMustBeAsked(line)
  );
}

/** What code does is not read, be it the project's or an unknown program's. */
export const isReadInFull = ({ kind, doubt }: Effect) => kind !== 'run' && kind !== 'other' && !doubt;

/** Whether a line may leave the sandbox with nobody asked: it is read in full, and the user's own rules cover all of it. */
function mayLeaveByRule({ action, findings }: Tried, effects: Effect[]): boolean {
  const own = findings.filter(({ id, isPreset }) => id !== 'default' && !isPreset);
  const isCovered = (effect: Effect) => own.some((rule) => rule.effects?.includes(effect) ?? true);
  return (
    action === 'allow' &&
    effects.length > 0 &&
    effects.every((effect) => isReadInFull(effect) && isCovered(effect))
  );
}

export function withSandbox<Via>(
  ruled: Tried<Via>,
  effects: Effect[],
  { site, arguments: args }: Call,
): Verdict<Via> {
  if (site.sandbox === 'left')
    return mayLeaveByRule(ruled, effects) ? ruled : verdictOf(ruled.findings, [LEAVES_SANDBOX]);
  const line = [args.command, args.cmd].flat().join(' ');
  return isForSandbox(ruled, effects, line) ? { action: 'allow', findings: [LEFT_TO_SANDBOX] } : ruled;
}
