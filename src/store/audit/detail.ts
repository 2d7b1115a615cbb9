import { sha256 } from '../../base/json/digest.js';
import { ExactNumber, isObject, type JsonObject, stringify } from '../../base/json/values.js';
import { maskSecrets, maskText } from '../../base/text/secrets.js';
import { plural } from '../../base/text/visible.js';

export const CUT_MARK = '…[cut; ';

const MAX_VALUE_BYTES = 8 * 1024;
/** Enough for the longest secret that starts before the cut. */
const MASK_OVERLAP = 4096;
/** For each part of a row, such as its arguments. */
const MAX_PART_LENGTH = 64 * 1024;
/** Left for the arguments after a large one, so that it cannot push them out of the record. */
const RESERVE = 12 * 1024;
/** What a value counts as at least, which bounds how many are looked at. */
const VALUE_LENGTH = 8;
const MAX_KEY_LENGTH = 1024;
const MAX_DIGESTED_LENGTH = 8 * 1024 * 1024;
/** A small object keeps all its short fields, as one of them may say that another is a secret. */
const SMALL = { keys: 8, text: 64 };

const cutNote = (count: number, noun: string) => `${CUT_MARK}${plural(count, noun)}]`;

/** The start of a value, with a note wherever something is left out. Long texts are left for `cutText`. */
function bounded(part: unknown): unknown {
  let left = MAX_PART_LENGTH;

  function ofObject(object: JsonObject, floor: number): JsonObject {
    const keys = Object.keys(object);
    const kept: [string, unknown][] = [];
    for (const key of keys) {
      if (left <= floor && keys.length > SMALL.keys) break;
      if (key.length > MAX_KEY_LENGTH) continue;
      left -= key.length;
      const reserves = object === part && keys.length > 1 && left > RESERVE;
      kept.push([key, walk(object[key], reserves ? RESERVE : floor)]);
    }
    if (kept.length < keys.length) kept.push(['…', cutNote(keys.length - kept.length, 'more key')]);
    return Object.fromEntries(kept);
  }

  function ofList(list: unknown[], floor: number): unknown[] {
    const kept: unknown[] = [];
    while (kept.length < list.length && left > floor) kept.push(walk(list[kept.length], floor));
    return kept.length < list.length ? [...kept, cutNote(list.length - kept.length, 'more item')] : kept;
  }

  function walk(value: unknown, floor: number): unknown {
    const isFull = left <= floor;
    left -= VALUE_LENGTH;
    if (Array.isArray(value)) return ofList(value, floor);
    if (isObject(value)) return isFull ? `${CUT_MARK}an object]` : ofObject(value, floor);
    if (typeof value !== 'string' && !(value instanceof ExactNumber)) return value;
    const text = String(value);
    if (isFull && text.length > SMALL.text) return cutNote(text.length, 'character');
    left -= Math.min(text.length, MAX_VALUE_BYTES);
    return text.length > MAX_VALUE_BYTES ? text : value;
  }

  return walk(part, 0);
}

/** A row's detail as it is stored: masked, and of a bounded size. With `typed`, its reason is a person's own words. */
export function detailText(detail: JsonObject, typed = false): string {
  let undigested = MAX_DIGESTED_LENGTH;
  function cutText(value: string, mask: (text: string) => string): string {
    if (Buffer.byteLength(value) <= MAX_VALUE_BYTES) return mask(value);
    const bytes = Buffer.from(mask(value.slice(0, MAX_VALUE_BYTES + MASK_OVERLAP)));
    const start = new TextDecoder().decode(bytes.subarray(0, MAX_VALUE_BYTES), { stream: true });
    if (value.length > undigested) return start + cutNote(value.length, 'character');
    undigested -= value.length;
    return `${start}${CUT_MARK}sha256:${sha256(value)}]`;
  }

  const parts: JsonObject = {};
  for (const name in detail) {
    const part = detail[name];
    if (part !== undefined) parts[name] = typeof part === 'object' ? bounded(part) : part;
  }
  const masked = maskSecrets(parts, (text, reading) => cutText(text, (part) => maskText(part, reading)));
  const { reason } = detail;
  return stringify(
    typed && typeof reason === 'string' ? { ...masked, reason: cutText(reason, String) } : masked,
  );
}
