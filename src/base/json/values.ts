import { randomUUID } from 'node:crypto';

export type JsonObject = Record<string, unknown>;

/** Random, so that no text from outside can pass for a number. */
export const NUMBER_TAG = randomUUID();
const TAGGED_NUMBER = new RegExp(`"${NUMBER_TAG}([^"]+)"`, 'g');
let numbersTagged = 0;

/** A JSON number that a double would round, kept as it was written. */
export class ExactNumber {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }

  toJSON(): string {
    numbersTagged++;
    return NUMBER_TAG + this.text;
  }
}

export function stringify(
  value: unknown,
  indent?: number,
  replacer?: (key: string, value: unknown) => unknown,
): string {
  const before = numbersTagged;
  const text = JSON.stringify(value, replacer, indent) ?? 'null';
  return numbersTagged === before ? text : text.replace(TAGGED_NUMBER, '$1');
}

/** A character as JSON's `\u` escapes, for one that `stringify` leaves raw. */
export function unicodeEscape(character: string): string {
  return character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');
}

export function isObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber)
  );
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asList<T>(value: T | T[] | undefined): T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

export function omit(object: JsonObject, ...keys: string[]): JsonObject {
  const copy = { ...object };
  for (const key of keys) delete copy[key];
  return copy;
}

export function mapValues<From, To>(
  object: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
