import { buildCard } from '../../card/card.js';
import { previewOf } from '../../card/preview.js';
import { sameJson } from '../../json/digest.js';
import { objection } from '../../requests/answers.js';
import { describePanels } from '../../requests/quorum.js';
import { argumentsOf, type InboxRequest, isLive, type LiveRequest } from '../../requests/request.js';
import { maskSecrets } from '../../text/secrets.js';
import { shorten, visibleLine } from '../../text/visible.js';
import type { Messenger } from './messenger.js';

/** Within a section of Slack's, and what a push service passes on whole. */
const ROOM = 2500;
const MAX_TITLE = 200;

function fitted(text: string, { sizeOf }: Messenger): string {
  let kept = text.slice(0, ROOM);
  while (sizeOf(kept) > ROOM) kept = kept.slice(0, kept.length * 0.9);
  return kept === text ? text : `${kept.replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The request as it may leave the machine: masked, and with nothing that was read from a file. */
export async function wordingOf(request: LiveRequest, messenger: Messenger) {
  const { caller, payload } = request;
  const { tool, reason, card, edited } = payload;
  const { summary, change, folder, noUndo } = card;
  const real = { caller, reason, summary, change, folder, noUndo, args: argumentsOf(payload) };
  const shown = { ...maskSecrets(real), args: maskSecrets(real.args) };
  const isMasked = !sameJson(shown, real);
  const { fields } = await buildCard(tool, shown.args, { local: false });
  // The plain line shortens what it quotes, and a part of a secret is not known for one.
  const safeCard = { ...shown, fields, summary: isMasked ? undefined : shown.summary };
  const [title = '', ...lines] = previewOf(
    { ...shown, tool, card: safeCard },
    { showsFiles: false, whole: true },
  ).split('\n');
  const notes = [shown.noUndo, edited && 'The arguments were edited.'].flatMap((note) =>
    note ? visibleLine(note) : [],
  );
  const whole = [...(title.length > MAX_TITLE ? [title] : []), ...lines, ...notes].join('\n');
  const text = fitted(whole, messenger);

  const barred = messenger.anyone && objection(request, messenger.anyone);
  const hidden = isMasked ? 'A secret in it is masked' : text !== whole && 'It is too long to show whole';
  const footer = barred ?? (hidden && `${hidden}, so it can be allowed only in the inbox.`);
  return {
    title: shorten(title, MAX_TITLE),
    text: footer ? `${text}\n\n${footer}` : text,
    mayAllow: !footer,
    mayDeny: !barred,
  };
}

/** What a message about this revision should say by now. */
export function statusOf(
  request: InboxRequest | undefined,
  revision: number,
): { status: string; isOpen: boolean } {
  const closed = (status: string) => ({ status: shorten(visibleLine(status), 400), isOpen: false });
  if (request && request.revision !== revision) return closed('It changed after it was shown here.');
  if (request?.answer)
    return closed(`${request.status === 'denied' ? 'Denied' : 'Allowed'} by ${request.answer.by}.`);
  if (request?.status === 'spent') return closed('It no longer needed an answer.');
  if (!isLive(request)) return closed('It expired with no answer.');
  const { ask, allowedBy = [] } = request.payload;
  const votes = allowedBy.length > 0 ? ` Allowed so far by ${allowedBy.join(' and ')}.` : '';
  return {
    status: ask.panels.length > 0 ? `Needs ${describePanels(ask.panels)}.${votes}` : '',
    isOpen: true,
  };
}
