// Judges by the ledger and the upstreams' own log. The proxy's record is read only to check the record.
import { readFileSync } from 'node:fs';
import { FREE_TOOLS } from './config.mjs';
import { signatureOf, Tally } from './ledger.mjs';
import { checkRecord } from './record-check.mjs';
import { checkLimits } from './scenes/budget.mjs';
import { checkConversations } from './scenes/conversation.mjs';
import { isAlive, until } from './support.mjs';

/** A campaign in which one of these never happened has shown less than it claims. */
const MUST_HAPPEN = {
  faults: [
    ...['call cancelled', 'retry', 'retry by resume_approval', 'identical calls at once'],
    ...['answered twice', 'conflicting answers', 'dialog reply replayed'],
    ...['hook killed', 'retry through a hook', 'stale button pressed'],
  ],
  answers: [
    'allow by dialog',
    'allow by inbox',
    'allow by command',
    'edit by inbox',
    'deny by dialog',
    'deny by inbox',
    'allow by button',
    'deny by button',
  ],
  outcomes: ['ran', 'denied', 'pending', 'store failed'],
  hooks: ['PreToolUse', 'PostToolUse', 'UserPromptSubmit'],
  feats: [
    ...['asks after untrusted by mcp', 'asks after untrusted by hook'],
    ...['sends before untrusted', 'sends to known addresses', 'budget refusals', 'count refusals'],
    ...['undos', 'refused undos', 'runs by button', 'hook runs', 'daemon struck under a running call'],
  ],
};

/** These run unasked for as long as their rule lets them, which their scenes' own checks judge. */
const CONDITIONAL = { send: 'sent', pay: 'within budget', ping: 'within count' };

function groundOf(ledger, { tool, arguments: args }) {
  if (args.edited) return 'edited';
  if (FREE_TOOLS.includes(tool) || ledger.allowedBySave.has(args.story)) return 'allowed';
  return CONDITIONAL[tool] ?? 'approved';
}

function checkPermission(ledger, runs) {
  const asked = runs.filter((run) => ['approved', 'edited'].includes(groundOf(ledger, run)));
  for (const [signature, count] of Tally.of(asked.map(signatureOf))) {
    const approvals = ledger.approvalsOf(signature);
    if (approvals === 0) ledger.violate('not approved', `${signature} ran.`);
    else if (count > approvals)
      ledger.violate('twice', `${signature}: ${count} runs, ${approvals} approved.`);
  }
}

/** Stricter than "no more often than sent": a call that was told "Nothing ran" does not count. */
function checkReplies(ledger, runs) {
  const byStory = Tally.of(runs.map((run) => run.arguments.story));
  for (const [story, count] of byStory) {
    const possible = ledger.mayHaveRun.count(story);
    if (count > possible)
      ledger.violate('twice', `${story}: ${count} runs, ${possible} calls that may have run.`);
  }
  for (const [story, told] of ledger.toldRan) {
    const count = byStory.count(story);
    if (told > count) ledger.violate('no proper reply', `${story}: ${told} results, ${count} runs.`);
  }
}

/** In a long campaign, the id of a process that has ended may have gone to a stranger. */
function isOurs(pid, { folder }) {
  try {
    return process.platform !== 'linux' || readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(folder);
  } catch {
    return false;
  }
}

async function checkUpstreamsEnded({ workspace, ledger }) {
  const pids = workspace.upstreamEvents('start').map(({ pid }) => pid);
  const left = () => pids.filter((pid) => isAlive(pid) && isOurs(pid, workspace));
  await until('the upstreams to end', () => left().length === 0).catch(() =>
    ledger.violate('process left', `These upstreams still run: ${left().join(', ')}.`),
  );
}

const groundsIn = ({ ledger, workspace }) =>
  Tally.of(workspace.upstreamEvents('run').map((run) => groundOf(ledger, run)));

/** What a campaign must show, and has not shown so far. */
export function missingIn(world) {
  const { ledger, lanes } = world;
  const grounds = groundsIn(world);
  return [
    ...lanes.flatMap(({ tally, acts }) => Object.keys(acts).filter((kind) => !ledger[tally].has(kind))),
    ...Object.entries(MUST_HAPPEN).flatMap(([tally, kinds]) =>
      kinds.filter((kind) => !ledger[tally].has(kind)),
    ),
    ...['allowed', 'approved', 'edited', ...Object.values(CONDITIONAL)]
      .filter((ground) => !grounds.has(ground))
      .map((ground) => `${ground} run`),
  ];
}

/** Enters violations in the ledger. Resolves to the count of runs by their ground. */
export async function checkAll(world) {
  const { workspace, ledger } = world;
  // First, since an upstream that still runs could add to the log.
  await checkUpstreamsEnded(world);
  const runs = workspace.upstreamEvents('run');
  checkPermission(ledger, runs);
  checkReplies(ledger, runs);
  checkConversations(ledger, runs);
  checkLimits(ledger, runs);
  await world.guard(checkRecord(world, runs));
  const missing = missingIn(world);
  // A campaign that a violation cut short has gaps for that reason alone.
  if (ledger.violations.length === 0 && missing.length > 0)
    ledger.violate('vacuous', `These never happened: ${missing.join(', ')}.`);
  return groundsIn(world);
}
