import type { EditView } from '../views.js';
import { Paragraph, Text } from './text.js';
import { type Entry, isCurrent } from './work.js';

type Found = Omit<EditView, 'faults'>;

/**
 * What is known of the arguments as they stand on the card. What was found for earlier typing is `outdated`: it is
 * hidden, but keeps its room, so that the editor does not jump at each key.
 */
export function foundFor(entry: Entry): { found: Found; outdated: boolean; edited: boolean } {
  const { item, draft, preview } = entry;
  const original = { ...item.card, reason: item.reason };
  if (!draft.edit || draft.edit === item.inputs) return { found: original, outdated: false, edited: false };
  if (!preview) return { found: original, outdated: true, edited: true };
  const found = preview.view ?? { warnings: ['This edit could not be checked.'] };
  return { found, outdated: !isCurrent(entry, preview), edited: true };
}

/** What the call will do, why it is asked, and what to know before answering. */
export function Findings({ entry }: { entry: Entry }) {
  const { found, outdated, edited } = foundFor(entry);
  const { summary, warning, reason = '', warnings = [] } = found;
  const { opinion } = entry.item.card;
  return (
    <div class={outdated ? 'outdated' : undefined}>
      <div class={warning && 'danger'}>
        {warning && <strong class="danger-words">{warning}</strong>}
        <Paragraph class="summary">{summary}</Paragraph>
      </div>
      <p class="why">
        <Text>{reason}</Text>
        {entry.item.edited && <strong> The arguments were edited.</strong>}
      </p>
      {warnings.length > 0 && (
        <div class="note warnings">
          {warnings.map((warning) => (
            <Paragraph key={warning}>{warning}</Paragraph>
          ))}
        </div>
      )}
      {opinion && !edited && (
        <Paragraph class="note">{`The model ${opinion.model} says ${opinion.decision}: ${opinion.reason}`}</Paragraph>
      )}
    </div>
  );
}
