import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const SETTLE_MS = 500;

/** False for a moment after the element appears, moves or changes, so that a click meant for what was there misses. */
export function useSteady(element: RefObject<HTMLElement | null>, content: string): boolean {
  const [steady, setSteady] = useState(false);
  const last = useRef<{ state?: string; timer?: number }>({}).current;
  useLayoutEffect(() => {
    const state = `${element.current?.offsetTop} ${content}`;
    if (state === last.state) return;
    last.state = state;
    setSteady(false);
    clearTimeout(last.timer);
    last.timer = window.setTimeout(() => setSteady(true), SETTLE_MS);
  });
  return steady;
}
