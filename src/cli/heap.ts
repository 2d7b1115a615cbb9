import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const YOUNG_BYTES = 7 * 1024 * 1024;

/**
 * Under load V8 lets the heap grow to several times what a proxy keeps, and a client starts one proxy for each server.
 * Only the command line can limit the young generation, so its growth is stopped once it is large enough.
 */
export function keepHeapSmall(): void {
  let wasFull = false;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const isFull = (young?.space_size ?? 0) >= YOUNG_BYTES;
    if (isFull !== wasFull) setFlagsFromString(`--semi-space-growth-factor=${isFull ? 1 : 2}`);
    wasFull = isFull;
  }).observe({ entryTypes: ['gc'] });
  setFlagsFromString('--heap-growing-percent=20');
  // That limit counts from the first full collection, which also clears away what the start has left.
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
}
