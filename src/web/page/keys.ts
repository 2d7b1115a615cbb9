import { answer } from './answer.js';
import { cardOf, isInView } from './sight.js';
import { dispatch, workNow } from './use-work.js';
import { canAnswer, markedIn, targetOf } from './work.js';

const ON_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);
const MODIFIER = ON_MAC ? '⌘' : 'Ctrl+';
export const CHORDS = { allow: `${MODIFIER}Enter`, deny: `${MODIFIER}D` };
const TYPING = `Typing answers nothing: ${CHORDS.allow} allows, and ${CHORDS.deny} denies.`;

/** In a menu a letter is one of the page's keys, or else prose would choose a grant by its first letter. */
const TEXT_FIELD = 'textarea, input:not([type=checkbox])';
const FIELD = `${TEXT_FIELD}, select`;

const say = (message: string) => dispatch({ type: 'say', message });

/** What a key does. It returns why it did nothing, if so. */
type Key = (focus: HTMLElement) => string | undefined;

function run(key: Key, focus: HTMLElement): void {
  dispatch({ type: 'resume' });
  const message = key(focus);
  if (message) dispatch({ type: 'stop', message });
}

/** A marked card that cannot be seen is shown, and the key does nothing else. */
function ifInView(focus: Element, act: (card: HTMLElement) => unknown): string | undefined {
  const card = cardOf(workNow().current);
  if (!card) return 'No marked card is on this screen.';
  if (isInView(card) || (card.contains(focus) && focus.matches(FIELD) && isInView(focus)))
    return void act(card);
  dispatch({ type: 'reveal' });
  return 'The marked card was out of view.';
}

const answering =
  (allow: boolean): Key =>
  (focus) => {
    const { chord } = focus.dataset;
    if (chord === 'press' && allow) return void focus.click();
    if (focus.closest('.update') || (chord === 'deny' && allow)) return 'The focus is on something else.';
    const target = targetOf(workNow(), allow, performance.now());
    return typeof target === 'string' ? target : ifInView(focus, () => answer(target, allow));
  };

const onMarked =
  (act: (card: HTMLElement) => unknown): Key =>
  (focus) => {
    const marked = markedIn(workNow());
    return marked && canAnswer(marked) ? ifInView(focus, act) : 'No card that you can answer is marked.';
  };

const control = (card: Element, name: string) => card.querySelector<HTMLElement>(`[data-control=${name}]`);

const LETTERS: Record<string, Key> = {
  j: () => void dispatch({ type: 'move', step: 1 }),
  k: () => void dispatch({ type: 'move', step: -1 }),
  c: () => void dispatch({ type: 'clear' }),
  r: onMarked((card) => control(card, 'reason')?.focus()),
  g: (focus) =>
    markedIn(workNow())?.item.rememberable === false
      ? 'This call is asked every time, so it cannot be remembered.'
      : onMarked((card) => control(card, 'remember')?.focus())(focus),
  e: onMarked((card) =>
    card.querySelector('.editor') ? card.querySelector('textarea')?.focus() : control(card, 'edit')?.click(),
  ),
  x: onMarked((card) => {
    control(card, 'select')?.click();
    dispatch({ type: 'reveal' });
  }),
};

function goBack(focus: HTMLElement): void {
  const { stopped, current } = workNow();
  if (focus.matches(FIELD) && cardOf(current)?.contains(focus)) dispatch({ type: 'reveal' });
  else if (!stopped) dispatch({ type: 'select', ids: [] });
  dispatch({ type: 'resume' });
}

function chordIn({
  key,
  code,
  ctrlKey,
  metaKey,
  altKey,
  shiftKey,
}: KeyboardEvent): 'allow' | 'deny' | undefined {
  if (altKey || shiftKey) return undefined;
  if (key === 'Enter' && (ctrlKey || metaKey)) return 'allow';
  // On a Mac, Ctrl+D deletes a character. A layout with no Latin letters has the key by its place.
  const isD = /^[ -~]+$/.test(key) ? key.toLowerCase() === 'd' : code === 'KeyD';
  return isD && (ON_MAC ? metaKey : ctrlKey) ? 'deny' : undefined;
}

/** Enter and Space are ordinary typing, so they press no button that answers. */
function pressesAnswer({ key, target }: KeyboardEvent): boolean {
  return (key === 'Enter' || key === ' ') && (target as Element).matches('[data-chord]');
}

function onKeyDown(event: KeyboardEvent): void {
  const { key } = event;
  const focus = event.target as HTMLElement;
  const { stopped } = workNow();
  const chord = chordIn(event);
  if (event.isComposing) return;
  if (chord || pressesAnswer(event)) event.preventDefault();
  if (chord) {
    if (!stopped && !event.repeat) run(answering(chord === 'allow'), focus);
  } else if (key === 'Escape') goBack(focus);
  else if (pressesAnswer(event))
    say(focus.dataset.chord === 'press' ? `${CHORDS.allow} presses this button.` : TYPING);
  else if (focus.matches(TEXT_FIELD)) {
    if (key === 'Enter' && focus.dataset.control === 'reason') say(`${CHORDS.deny} denies with this reason.`);
  } else if (
    /^\S$/u.test(key) &&
    !event.ctrlKey &&
    !event.metaKey &&
    !event.altKey &&
    document.querySelector('.requests')
  ) {
    event.preventDefault();
    if (!stopped) run(LETTERS[key] ?? (() => TYPING), focus);
  }
}

export function listenForKeys(): void {
  addEventListener('keydown', onKeyDown);
  addEventListener('keyup', (event) => pressesAnswer(event) && event.preventDefault());
  // A click that a key made has no count.
  addEventListener('click', ({ detail }) => detail > 0 && dispatch({ type: 'resume' }), true);
  addEventListener('focus', () => dispatch({ type: 'show' }));
}
