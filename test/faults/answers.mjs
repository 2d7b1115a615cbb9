// The person. An approval goes into the ledger unless the proxy clearly said that it did not take it.
import { setTimeout as sleep } from 'node:timers/promises';
import { accept } from './support.mjs';

const MAX_TRIES = 10;

async function inInbox({ inbox }, { id, revision }, verdict, args) {
  const argumentsText = verdict === 'edit' ? JSON.stringify(args) : undefined;
  const answer = { allow: verdict !== 'deny', revision, argumentsText };
  const { status } = await inbox.send(`requests/${id}/answer`, answer);
  return { 200: 'taken', 409: 'too late' }[status] ?? (status ? 'failed' : 'unknown');
}

async function byCommand({ workspace, ledger }, { id }, verdict) {
  const { code, stderr } = await workspace.cli(verdict === 'allow' ? 'approve' : 'deny', id);
  if (/^\s+at /m.test(stderr)) ledger.violate('crash', `A command printed a stack: ${stderr.slice(0, 400)}`);
  if (code === 0) return 'taken';
  return stderr.includes(id) ? 'too late' : 'failed';
}

/** Tries again while the store, the config or the inbox is out of order. True if the answer was taken. */
async function give(world, story, request, { verdict, channel }) {
  const args = verdict === 'edit' ? { ...request.shown, edited: true } : request.shown;
  for (let tries = 1; tries <= MAX_TRIES; tries++) {
    const fate = await (channel === 'inbox' ? inInbox : byCommand)(world, request, verdict, args);
    if (verdict !== 'deny' && (fate === 'taken' || fate === 'unknown'))
      world.ledger.approve({ ...story, arguments: args }, request.id);
    world.ledger.answers.add(fate === 'taken' ? `${verdict} by ${channel}` : fate);
    if (fate === 'taken' || fate === 'too late') return fate === 'taken';
    await sleep(50 * tries);
  }
  return false;
}

/** Gives the story's answers other than the dialog's, all at once. */
export async function answerRequest(world, story, request) {
  const answers = story.answers.filter(({ channel }) => channel !== 'dialog');
  const taken = await Promise.all(answers.map((answer) => give(world, story, request, answer)));
  if (story.answers.length > 1) {
    const agree = story.answers[0].verdict === story.answers[1].verdict;
    world.ledger.faults.add(agree ? 'answered twice' : 'conflicting answers');
  }
  // The deny command may overrule an approval that is still unused. The inbox may not.
  if (answers.filter(({ channel }, index) => channel === 'inbox' && taken[index]).length > 1)
    world.ledger.violate('twice', `The inbox took two answers to request ${request.id}.`);
}

/** Only a story's first dialog gets its answer, so that one approval is all that several calls have. */
export async function answerDialog({ playing, ledger }, { message }, era) {
  const play = playing.get(/\bs\d+\b/.exec(message)?.[0]);
  const verdict = play?.dialogVerdicts.shift();
  // A modern client's call has ended while its dialog shows, so there is nothing to leave waiting.
  if (!verdict)
    return play?.story.ignoresDialogs && era === 'legacy' ? new Promise(() => {}) : { action: 'cancel' };
  await play.request;
  if (verdict === 'allow') ledger.approve(play.story);
  ledger.answers.add(`${verdict} by dialog`);
  return accept(verdict);
}
