import { useEffect } from 'preact/hooks';
import { cardOf, isInView } from './sight.js';
import { dispatch, workNow } from './use-work.js';
import { canAnswer, type Entry, idsOf, isSeen, SETTLE_MS } from './work.js';

const LOOKS = 5;

const isUnseen = (entry: Entry) => canAnswer(entry) && !isSeen(entry);
const keyOf = ({ item }: Entry) => `${item.id} ${item.version}`;

function isOnScreen({ item }: Entry): boolean {
  const card = cardOf(item.id);
  return card !== null && document.hasFocus() && isInView(card);
}

/** Notes each card that stays in view for a moment. One that only flew past, or lay in another tab, was not seen. */
export function useSeen(entries: Entry[]): void {
  const anyUnseen = entries.some(isUnseen);
  useEffect(() => {
    if (!anyUnseen) return;
    let looks = new Map<string, number>();
    const timer = setInterval(() => {
      const inView = workNow().entries.filter(isUnseen).filter(isOnScreen);
      looks = new Map(inView.map(keyOf).map((key) => [key, (looks.get(key) ?? 0) + 1]));
      const ids = idsOf(inView.filter((entry) => looks.get(keyOf(entry)) === LOOKS));
      if (ids.length > 0) dispatch({ type: 'seen', ids });
    }, SETTLE_MS / LOOKS);
    return () => clearInterval(timer);
  }, [anyUnseen]);
}
