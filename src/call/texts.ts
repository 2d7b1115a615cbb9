import { isObject } from '../base/json/values.js';

const WINDOW = 256 * 1024;
/** Longer than any path or command that is looked for, so that one window holds it whole. */
const OVERLAP = 16 * 1024;

/** Every text in a value, with long ones in overlapping windows. Any other value gives an empty text. */
export function* textsIn(root: unknown): Generator<string> {
  const ahead = [root];
  while (ahead.length > 0) {
    const value = ahead.pop();
    if (typeof value === 'string') {
      for (let at = 0; at === 0 || at + OVERLAP < value.length; at += WINDOW)
        yield value.slice(at, at + WINDOW + OVERLAP);
      continue;
    }
    yield commandLineOf(value);
    const children = Array.isArray(value) ? value : isObject(value) ? Object.values(value) : [];
    for (let at = children.length - 1; at >= 0; at--) ahead.push(children[at]);
  }
}

/** A command often comes as a list of words. */
function commandLineOf(value: unknown): string {
  if (isObject(value) && typeof value.command === 'string' && Array.isArray(value.args))
    return [value.command, ...value.args.slice(0, 8)].map(wordOf).join(' ');
  const isWords =
    Array.isArray(value) &&
    value.length <= 50 &&
    value.every((item) => typeof item === 'string' && item.length < 300);
  return isWords ? value.join(' ') : '';
}

const wordOf = (item: unknown) => (typeof item === 'object' ? '' : String(item).slice(-OVERLAP));
