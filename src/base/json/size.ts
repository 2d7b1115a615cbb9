/** What a small value costs to show and to keep, in characters. */
const SIZE_OF_A_VALUE = 64;

/** Stops counting at the limit, so that a huge value is cheap to refuse. */
export function isLargerThan(root: unknown, limit: number): boolean {
  const ahead = [root];
  let size = 0;
  while (ahead.length > 0 && size <= limit) {
    const value = ahead.pop();
    if (typeof value === 'string') size += value.length;
    if (typeof value !== 'object' || value === null) continue;
    const children = Array.isArray(value) ? value : [...Object.keys(value), ...Object.values(value)];
    size += children.length * SIZE_OF_A_VALUE;
    if (size <= limit) for (const child of children) ahead.push(child);
  }
  return size > limit;
}

export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
