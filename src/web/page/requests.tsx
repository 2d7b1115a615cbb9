import { useLayoutEffect } from 'preact/hooks';
import { RequestCard } from './card.js';
import { cardOf, reveal } from './sight.js';
import { noteMoves } from './steady.js';
import type { Inbox } from './use-inbox.js';
import { useOutcomes } from './use-outcomes.js';
import { useSeen } from './use-seen.js';
import { dispatch } from './use-work.js';
import type { Work } from './work.js';

export function Requests({ work, inbox, showMore }: { work: Work; inbox: Inbox; showMore(): void }) {
  const { entries, current, reveals } = work;
  const live = entries.filter(({ leftAt }) => leftAt === undefined).length;
  useOutcomes(entries);
  useSeen(entries);
  useLayoutEffect(() => dispatch({ type: 'show' }), []);
  useLayoutEffect(() => {
    const card = cardOf(current);
    if (!card) return;
    card.focus({ preventScroll: true });
    reveal(card);
    noteMoves();
  }, [reveals]);

  return (
    <div class="requests">
      {entries.map((entry) => (
        <RequestCard key={entry.item.id} entry={entry} work={work} inbox={inbox} />
      ))}
      {inbox.hidden > 0 && (
        <button type="button" class="more" onClick={showMore}>
          Show more ({inbox.hidden})
        </button>
      )}
      {live < entries.length && (
        <button type="button" class="more" onClick={() => dispatch({ type: 'clear' })}>
          Clear finished
        </button>
      )}
      {live === 0 && (
        <div class="empty">
          <img src="icon.svg" alt="" width="48" height="48" />
          <h2>Nothing is waiting</h2>
          <p>When a tool call needs your approval, it appears here.</p>
        </div>
      )}
    </div>
  );
}
