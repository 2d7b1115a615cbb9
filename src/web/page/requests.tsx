import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../errors.js';
import { RequestCard } from './card.js';
import { post } from './server.js';
import type { Inbox, Item } from './use-inbox.js';

const cardOf = (id?: string) => document.querySelector(`[data-id="${id}"]`);

/** Keys go to the marked card. The mark moves only by the user's own doing, or to the first card of a wholly new list. */
function useShortcuts(open: Item[], current: string | undefined, setCurrent: (id?: string) => void): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      if (event.key === 'Escape') target.blur();
      if (
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        target.matches('textarea, select, input:not([type=checkbox])')
      )
        return;
      const step = { j: 1, k: -1 }[event.key];
      const next = step && open[Math.max(0, open.findIndex(({ id }) => id === current) + step)];
      if (next) {
        setCurrent(next.id);
        cardOf(next.id)?.scrollIntoView({ block: 'nearest' });
      }
      const control =
        /^[a-z]$/.test(event.key) &&
        !event.repeat &&
        cardOf(current)?.querySelector<HTMLElement>(`[data-key=${event.key}]`);
      if (!control) return;
      event.preventDefault();
      // A card that is out of sight is shown, not answered.
      const { top, bottom } = control.getBoundingClientRect();
      if (top < 0 || bottom > innerHeight) control.scrollIntoView({ block: 'center' });
      else if (event.key === 'r') control.focus();
      else control.click();
    };
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  });
}

export function Requests({ inbox, showMore }: { inbox: Inbox; showMore(): void }) {
  const { items, total, skew } = inbox;
  const open = items.filter(({ status }) => status === 'open');
  const [current, setCurrent] = useState<string>();
  // By version, so that a card which changes drops out of the selection.
  const [selection, setSelection] = useState<string[]>([]);
  const [error, setError] = useState('');
  const tagOf = ({ id, version }: Item) => `${id} ${version}`;
  const selected = open.filter((item) => selection.includes(tagOf(item)));
  useShortcuts(open, current, setCurrent);
  const before = useRef<Item[]>([]);
  useEffect(() => {
    const allNew = !open.some(({ id }) => before.current.some((earlier) => earlier.id === id));
    before.current = open;
    if (current === undefined || allNew) setCurrent(open[0]?.id);
  });

  async function answerSelected(allow: boolean): Promise<void> {
    setSelection([]);
    const results = await Promise.allSettled(
      selected.map(({ id, revision }) => post(`requests/${id}/answer`, { allow, revision })),
    );
    setError(
      results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : [])).join(' '),
    );
  }

  if (items.length === 0) {
    return (
      <div class="empty">
        <img src="icon.svg" alt="" width="48" height="48" />
        <h2>Nothing is waiting</h2>
        <p>When a tool call needs your approval, it appears here.</p>
      </div>
    );
  }
  return (
    <>
      {items.map((item) => (
        <RequestCard
          key={item.id}
          item={item}
          skew={skew}
          current={item.id === current}
          selected={selected.includes(item)}
          onSelect={(on) =>
            setSelection((tags) => (on ? [...tags, tagOf(item)] : tags.filter((tag) => tag !== tagOf(item))))
          }
          onAnswered={() =>
            setCurrent((open[open.indexOf(item) + 1] ?? open.find((other) => other !== item))?.id)
          }
        />
      ))}
      {total > items.length && (
        <button type="button" class="more" onClick={showMore}>
          Show more ({total - items.length})
        </button>
      )}
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      <p class="keys">
        <kbd>j</kbd> <kbd>k</kbd> move · <kbd>a</kbd> allow · <kbd>d</kbd> deny · <kbd>r</kbd> reason ·{' '}
        <kbd>e</kbd> edit · <kbd>x</kbd> select
      </p>
      {selected.length > 0 && (
        <section class="bulk" aria-label="Selected requests">
          <button
            type="button"
            onClick={() => setSelection(open.filter(({ objection }) => !objection).map(tagOf))}
          >
            Select all shown
          </button>
          <button type="button" onClick={() => setSelection([])}>
            Clear
          </button>
          <button type="button" class="allow" onClick={() => answerSelected(true)}>
            Allow {selected.length} selected
          </button>
          <button type="button" class="deny" onClick={() => answerSelected(false)}>
            Deny {selected.length} selected
          </button>
        </section>
      )}
    </>
  );
}
