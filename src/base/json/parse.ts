import { numberFrom } from './decimal.js';
import { ExactNumber, NUMBER_TAG, stringify } from './values.js';

const MAX_DEPTH = 200;
/** Up to this many characters, a number with no exponent always survives a double. */
const SAFE_NUMBER_LENGTH = 15;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?([eE][+-]?\d{1,9})?/y;

function endOfString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === 0x5c) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

/** One pass for what JSON.parse does not tell: depth, the count of keys, and numbers that it would round. */
function survey(
  text: string,
  maxDepth: number,
  maxValues: number,
): { keys: number; inexact: [number, string][] } {
  const inexact: [number, string][] = [];
  let keys = 0;
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x22) at = endOfString(text, at);
    else if (code === 0x3a) keys++;
    else if (code === 0x2c) {
      if (++values >= maxValues) throw new Error(`it has more than the limit of ${maxValues} values`);
    } else if (code === 0x7b || code === 0x5b) {
      if (++depth > maxDepth) throw new Error(`it is nested deeper than the limit of ${maxDepth} levels`);
    } else if (code === 0x7d || code === 0x5d) depth--;
    else if (code === 0x2d || (code >= 0x30 && code <= 0x39)) {
      NUMBER.lastIndex = at;
      const [token = ' ', exponent] = NUMBER.exec(text) ?? [];
      const suspect = token.length > SAFE_NUMBER_LENGTH || exponent !== undefined;
      if (suspect && numberFrom(token) instanceof ExactNumber) inexact.push([at, token]);
      at += token.length - 1;
    }
  }
  return { keys, inexact };
}

function parseKeepingNumbers(text: string, inexact: [number, string][]): unknown {
  let tagged = '';
  let from = 0;
  for (const [at, token] of inexact) {
    tagged += `${text.slice(from, at)}"${NUMBER_TAG}${token}"`;
    from = at + token.length;
  }
  return JSON.parse(tagged + text.slice(from), (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(NUMBER_TAG)
      ? new ExactNumber(value.slice(NUMBER_TAG.length))
      : value,
  );
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null || value instanceof ExactNumber) return 0;
  const children = Object.values(value);
  let count = Array.isArray(value) ? 0 : children.length;
  for (const child of children) count += countKeys(child);
  return count;
}

/** JSON.parse that rounds no number. */
export function parseJson(
  text: string,
  { uniqueKeys = false, maxDepth = MAX_DEPTH, maxValues = Number.POSITIVE_INFINITY } = {},
): unknown {
  const { keys, inexact } = survey(text, maxDepth, maxValues);
  const plain: unknown = JSON.parse(text);
  if (uniqueKeys && countKeys(plain) !== keys) throw new Error('an object in it has the same key twice');
  return inexact.length === 0 ? plain : parseKeepingNumbers(text, inexact);
}

/** Reads what this program wrote, which wraps values that were within the depth limit in a few more levels. */
export function parseStored<T>(text: string): T {
  return parseJson(text, { maxDepth: MAX_DEPTH + 10 }) as T;
}

export function cloneJson<T>(value: T): T {
  return parseStored(stringify(value));
}

/** A program's value as JSON, for the rules to judge. */
export function jsonFormOf(value: unknown): unknown {
  const plain = (_key: string, item: unknown) => {
    if (item instanceof Set) return [...item];
    if (item instanceof Map) return Object.fromEntries(item);
    const made = typeof item === 'bigint' ? numberFrom(String(item)) : item;
    return made instanceof ExactNumber ? made.toJSON() : made;
  };
  return parseStored(stringify(value, undefined, plain));
}
