const GAP = 10;
/** A card that does not fit counts as in view when it fills this much of the window. */
const FILLS = 0.6;

export const cardOf = (id?: string) => document.querySelector<HTMLElement>(`[data-id="${id}"]`);

const edgesOf = (selector: string) => document.querySelector(selector)?.getBoundingClientRect();

/** Between the header and the bar. */
function freeArea(): { top: number; bottom: number } {
  return { top: Math.max(0, edgesOf('.top')?.bottom ?? 0), bottom: edgesOf('.bar')?.top ?? innerHeight };
}

export function isInView(element: Element): boolean {
  const free = freeArea();
  const { top, bottom, height } = element.getBoundingClientRect();
  const seen = Math.min(bottom, free.bottom) - Math.max(top, free.top);
  return seen >= Math.min(height - GAP, FILLS * (free.bottom - free.top));
}

/** Scrolls as little as shows all of it, or else its start. */
export function reveal(element: Element): void {
  const free = freeArea();
  const { top, bottom } = element.getBoundingClientRect();
  scrollBy(0, Math.min(top - GAP - free.top, Math.max(0, bottom + GAP - free.bottom)));
}
