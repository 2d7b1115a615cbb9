import { useLayoutEffect, useState } from 'preact/hooks';
import { type Action, NO_WORK, reduce } from './reduce.js';
import type { Work } from './work.js';

// Kept outside the components, so that a draft outlives its screen and a key never meets a stale copy.
let work = NO_WORK;
let show: ((work: Work) => void) | undefined;

export const workNow = () => work;

export function dispatch(action: Action): void {
  work = reduce(work, action, performance.now());
  show?.(work);
}

/** For the root component. */
export function useWork(): Work {
  const [shown, setShown] = useState(work);
  useLayoutEffect(() => {
    show = setShown;
  }, []);
  return shown;
}
