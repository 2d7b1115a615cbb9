import path from 'node:path';
import { UserError } from '../base/errors.js';
import { parseJson } from '../base/json/parse.js';
import { isObject, type JsonObject } from '../base/json/values.js';
import type { Moment } from './hook-client.js';

const badInput = (fault: string) => new UserError(`The client's input ${fault}.`);

/** `key` is where the input holds this text, if it is not the whole. */
export function parseInput(text: string, key?: string): JsonObject {
  const fault = (words: string) => badInput(key ? `has a "${key}" that ${words}` : words);
  let input: unknown;
  try {
    input = parseJson(text.replace(/^\uFEFF/, ''), { uniqueKeys: true });
  } catch {
    // The parser's message would quote the input, which may hold a secret.
    throw fault('is not JSON, or has a key twice');
  }
  if (!isObject(input)) throw fault('is not a JSON object');
  return input;
}

export function textAt(input: JsonObject, key: string): string {
  const value = input[key];
  if (typeof value !== 'string' || value === '') throw badInput(`has no "${key}"`);
  return value;
}

export function folderAt(input: JsonObject, key: string): string {
  const folder = textAt(input, key);
  if (!path.isAbsolute(folder)) throw badInput(`has a "${key}" that is not an absolute path`);
  return folder;
}

/** Some clients send the arguments as JSON text. */
export function argumentsAt(input: JsonObject, key: string): JsonObject {
  const value = input[key];
  if (typeof value === 'string') return parseInput(value, key);
  if (!isObject(value)) throw badInput(`has no object as "${key}"`);
  return value;
}

export function momentOf(events: Record<string, Moment>, event: string): Moment {
  if (!Object.hasOwn(events, event))
    throw badInput(`is for the event "${event.slice(0, 60)}", and not ${Object.keys(events).join(', ')}`);
  return events[event] as Moment;
}
