import { plural, shorten } from '../../base/text/visible.js';
import { answer } from './answer.js';
import { SteadyButton } from './steady.js';
import { Paragraph } from './text.js';
import { dispatch } from './use-work.js';
import { coveredIn, idsOf, sharedReasonOf, type Work } from './work.js';

const REASON_LENGTH = 60;

/** What the two buttons will leave out, and what they will add. */
function termsOf(work: Work): string {
  const seen = coveredIn(work, false);
  const unseen = work.selection.length - seen.length;
  const writtenOn = seen.length - coveredIn(work, true).length;
  const reason = seen.length > 1 && sharedReasonOf(seen);
  return [
    unseen > 0 && `Both answers leave out ${plural(unseen, 'card')} that you have not seen.`,
    writtenOn > 0 && `Allow leaves out ${plural(writtenOn, 'card')} with a reason or an edit.`,
    reason && `Every denial gets the reason “${shorten(reason, REASON_LENGTH)}”.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function AnswerAll({ work, allow }: { work: Work; allow: boolean }) {
  const covered = coveredIn(work, allow);
  const { length } = work.selection;
  return (
    <SteadyButton
      chord={allow ? 'allow' : 'deny'}
      subject={idsOf(covered).join()}
      disabled={covered.length === 0}
      onPress={() => answer(covered, allow)}
    >
      {allow ? 'Allow' : 'Deny'} {covered.length} {covered.length < length ? `of ${length}` : 'selected'}
    </SteadyButton>
  );
}

export function Selection({ work }: { work: Work }) {
  const terms = termsOf(work);
  return (
    <section class="bulk" aria-label="Selected requests">
      <Paragraph class="quiet">{terms}</Paragraph>
      <button type="button" onClick={() => dispatch({ type: 'selectSeen' })}>
        Select all shown
      </button>
      <button type="button" onClick={() => dispatch({ type: 'select', ids: [] })}>
        Clear
      </button>
      <AnswerAll work={work} allow={true} />
      <AnswerAll work={work} allow={false} />
    </section>
  );
}
