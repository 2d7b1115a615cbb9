import { messageOf } from '../../base/errors.js';
import { shorten } from '../../base/text/visible.js';
import type { CallState } from '../../store/audit/outcomes.js';
import { post } from './server.js';
import { SteadyButton } from './steady.js';
import { Paragraph, Text } from './text.js';
import { dispatch } from './use-work.js';
import { type Entry, statusOf } from './work.js';

const GLIMPSE = { fields: 5, characters: 80 };

const HEADLINES: Record<CallState, string> = {
  waiting: 'Closed.',
  approved: 'Waiting for the assistant.',
  running: 'Running…',
  paused: 'Paused, as the server asks for input.',
  ran: 'Ran.',
  failed: 'Failed.',
  cancelled: 'Cancelled while it ran.',
  unknown: 'Started, but how it ended is not known.',
  denied: 'Denied',
  deniedLate: 'Denied',
  refused: 'Refused',
  stopped: 'Not run.',
  lapsed: 'Expired, and not run.',
};

function wordsOf(entry: Entry): { state?: CallState; headline: string; detail?: string } {
  const { item, sent, outcome } = entry;
  if (statusOf(entry) === 'approved' && item.status === 'approved') {
    const by = item.quorum ? ` by ${item.quorum.allowedBy.join(' and ')}` : '';
    return {
      state: 'approved',
      headline: HEADLINES.approved,
      detail: `Allowed${by}. Tell your assistant to continue.`,
    };
  }
  if (!outcome)
    return { headline: { approved: 'Allowed…', denied: 'Denied…' }[sent?.status ?? ''] ?? HEADLINES.waiting };
  const { state, by, reason = '' } = outcome;
  const headline = HEADLINES[state];
  if (/^denied|^refused/.test(state)) return { state, headline: `${headline} by ${by}.`, detail: reason };
  return { state, headline, detail: state === 'stopped' || !by ? reason : `Allowed by ${by}.` };
}

/** What became of a request that is not open. */
export function Result({ entry }: { entry: Entry }) {
  const { item, sent, outcome } = entry;
  const { id, version } = item;
  const { state, headline, detail = '' } = wordsOf(entry);
  const glimpse = ((sent?.version === version && sent.edit) || item.inputs)
    .slice(0, GLIMPSE.fields)
    .map(({ path, text }) => `${path.at(-1)}: ${shorten(text, GLIMPSE.characters)}`);
  const withdraw = () =>
    post(`requests/${id}/withdraw`).catch((error) => dispatch({ type: 'fail', id, error: messageOf(error) }));
  return (
    <>
      <code class="brief">
        <Text code>{glimpse.join(' · ')}</Text>
      </code>
      <div class="result" data-state={state}>
        <span aria-live="polite">
          <strong>
            <Text>{headline}</Text>
          </strong>{' '}
          <Text>{detail}</Text>
        </span>
        {entry.leftAt === undefined && item.status === 'approved' && (
          <SteadyButton subject={version} onPress={withdraw}>
            Withdraw
          </SteadyButton>
        )}
      </div>
      <Paragraph class="failure">{outcome?.failure}</Paragraph>
    </>
  );
}
