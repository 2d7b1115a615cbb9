// Judges by the ledger and the upstreams' own log. The proxy's record is read only to check the record.
import { readFileSync } from 'node:fs';
import { LANES } from './faults.mjs';
import { signatureOf, Tally } from './ledger.mjs';
import { isAlive, until } from './support.mjs';
import { parseLines } from './workspace.mjs';

/** A campaign in which one of these never happened has shown less than it claims. */
const MUST_HAPPEN = {
  faults: [
    ...LANES.flatMap(({ faults }) => Object.keys(faults)),
    ...['call cancelled', 'retry', 'retry by resume_approval', 'identical calls at once'],
    ...['answered twice', 'conflicting answers', 'dialog reply replayed'],
  ],
  answers: [
    'allow by dialog',
    'allow by inbox',
    'allow by command',
    'edit by inbox',
    'deny by dialog',
    'deny by inbox',
  ],
  outcomes: ['ran', 'denied', 'pending', 'store failed', 'store locked'],
};

function groundOf(ledger, { tool, arguments: args }) {
  if (args.edited) return 'edited';
  return tool === 'read' || ledger.allowedBySave.has(args.story) ? 'allowed' : 'approved';
}

function checkPermission(ledger, runs) {
  const asked = runs.filter((run) => groundOf(ledger, run) !== 'allowed');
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

async function checkRecord({ workspace, ledger }, runs) {
  const verified = await workspace.cli('audit', 'verify');
  if (verified.code !== 0) ledger.violate('record broken', `${verified.stdout}${verified.stderr}`.trim());
  const approved = parseLines((await workspace.cli('audit', '--json')).stdout).filter(
    ({ kind, status }) => kind === 'decision' && status === 'approved',
  );
  const rows = Tally.of(
    approved.map((row) => signatureOf({ ...row, arguments: row.edited ?? row.arguments })),
  );
  for (const [signature, count] of Tally.of(runs.map(signatureOf))) {
    const recorded = rows.count(signature);
    if (count > recorded) ledger.violate('not recorded', `${signature}: ${count} runs, ${recorded} rows.`);
  }
  // Covers the ledger's blind spot: a dialog and the inbox that both allowed one request count as two there.
  for (const [requestId, count] of Tally.of(approved.flatMap((row) => row.requestId ?? [])))
    if (count > 1) ledger.violate('twice', `Request ${requestId} let ${count} calls through.`);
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

function checkNotVacuous(ledger, grounds) {
  const missing = [
    ...Object.entries(MUST_HAPPEN).flatMap(([tally, kinds]) =>
      kinds.filter((kind) => !ledger[tally].has(kind)),
    ),
    ...['allowed', 'approved', 'edited']
      .filter((ground) => !grounds.has(ground))
      .map((ground) => `${ground} run`),
  ];
  if (missing.length > 0) ledger.violate('vacuous', `These never happened: ${missing.join(', ')}.`);
}

/** Enters violations in the ledger. Resolves to the count of runs by their ground. */
export async function checkAll(world) {
  const { workspace, ledger } = world;
  // First, since an upstream that still runs could add to the log.
  await checkUpstreamsEnded(world);
  const runs = workspace.upstreamEvents('run');
  checkPermission(ledger, runs);
  checkReplies(ledger, runs);
  await world.guard(checkRecord(world, runs));
  const grounds = Tally.of(runs.map((run) => groundOf(ledger, run)));
  // A campaign that a violation cut short has gaps for that reason alone.
  if (ledger.violations.length === 0) checkNotVacuous(ledger, grounds);
  return grounds;
}
