/**
 * Runs in the page, and knows only what is on the screen. It notes which answers a person meant, as
 * `{ id, allow, args }`. A person who has looked acts on what they saw, unless a change has had time to be noticed.
 */
export function installOnlooker() {
  const NOTICED_MS = 450;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const waiting = () => all('article:has(.deny)');
  const selected = () => all('article:has(:checked[type=checkbox])');
  const lineUp = () =>
    waiting()
      .map(({ dataset }) => dataset.id)
      .join();

  function argumentsOn(card) {
    const boxes = all('textarea', card).map((box) => [box.labels[0]?.textContent, box.value]);
    const rows = all('dl > div', card).map(({ children }) => [
      children[0].textContent,
      children[1].textContent,
    ]);
    return Object.fromEntries(boxes.length > 0 ? boxes : rows);
  }

  function isSeen(card) {
    const { top, bottom } = card.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 60) > 60;
  }

  function answersOf({ allow, x, y }) {
    const meaning = (cards, yes) =>
      cards.map((card) => ({ id: card.dataset.id, allow: yes, args: argumentsOn(card) }));
    if (allow !== undefined)
      return meaning(
        selected().length > 0 ? selected() : all('article[aria-current=true]').filter(isSeen),
        allow,
      );
    const button = document.elementFromPoint(x, y)?.closest('.allow, .deny');
    if (!button) return [];
    return meaning(
      button.closest('.bulk') ? selected() : [button.closest('article')],
      button.matches('.allow'),
    );
  }

  const onlooker = { meant: [], lineUp };
  let plan = null;
  onlooker.look = (act) => {
    plan = { act, answers: answersOf(act), lineUp: lineUp() };
    // What was meant for a card that still waits came to nothing, and excuses nothing later.
    const idle = all('article:has(.deny:enabled)').map(({ dataset }) => dataset.id);
    onlooker.meant = onlooker.meant.filter(({ id }) => !idle.includes(id));
    return plan.lineUp;
  };
  new MutationObserver(() => {
    if (plan && plan.lineUp !== lineUp()) plan.changedAt ??= performance.now();
  }).observe(document.body, { childList: true, subtree: true });

  function onAct() {
    if (!plan) return;
    const unnoticed = performance.now() - plan.changedAt < NOTICED_MS;
    const now = answersOf(plan.act);
    const wasMeant = ({ id, allow }) => plan.answers.some((seen) => seen.id === id && seen.allow === allow);
    onlooker.meant.push(...(unnoticed ? now.filter(wasMeant) : now));
    plan = null;
  }
  addEventListener('pointerup', onAct, true);
  addEventListener('keydown', ({ key }) => ['Control', 'Meta'].includes(key) || onAct(), true);
  globalThis.onlooker = onlooker;
}
