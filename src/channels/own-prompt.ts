import { DEMAND } from '../call/ask.js';
import type { Approval } from '../call/decision.js';
import type { Inbox } from '../requests/inbox.js';
import type { Question } from '../requests/question.js';
import { newId } from '../requests/requests.js';
import { shorten, visibleLine } from '../text/visible.js';

const MAX_CHANGED_LINES = 20;

/**
 * Leaves the question to a client that shows the call and asks before it runs it. The call is recorded and prepared
 * now, since nothing of ours runs between the user's yes and the tool.
 */
export async function leaveToOwnPrompt(inbox: Inbox, question: Question): Promise<Approval | undefined> {
  const { call, ask, card, reason } = question;
  // A request that is already in the inbox may have been refused or edited there.
  if (!call.ownPrompt || ask.demand > DEMAND.dialog || (await inbox.requestIdOf(call))) return undefined;
  const changes = (card.recipes ?? []).flatMap(({ diff }) =>
    diff.split('\n').filter((line) => /^[+-]/.test(line)),
  );
  // That prompt has little room, and the inbox shows a change whole.
  if (changes.length > MAX_CHANGED_LINES || changes.some(({ length }) => length > 400)) return undefined;
  const lines = [card.summary, ...(card.warnings ?? []), card.noUndo, reason, ...changes];
  call.ownPrompt(lines.flatMap((line) => (line ? visibleLine(shorten(line, 400)) : [])).join('\n'));
  const by = "the client's own prompt, if the user agrees there";
  return { status: 'approved', origin: { by, requestId: newId(), isUnconfirmed: true } };
}
