import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { sameJson } from '../json/digest.js';
import { parseJsonc } from '../json/jsonc.js';
import { isObject } from '../json/values.js';
import { appendTo, inline, propertyOf } from './append.js';
import { type Range, remove, type Syntax, setList, splice } from './text-edit.js';

export const JSONC: Syntax = { tokens: /"(?:[^"\\]|\\.)*"|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g, write: inline };
export const rangeOf = ({ offset, length }: Node): Range => [offset, offset + length];

/** Makes one value of a JSON text into `wanted`, touching as little as it can. */
export function setJson(
  original: string,
  file: string,
  path: (string | number)[],
  current: unknown,
  wanted: unknown,
): string {
  let text = original;
  const nodeIn = (version: string, ...more: number[]) =>
    findNodeAtLocation(parseJsonc(version, file).root as Node, [...path, ...more]) as Node;
  if (sameJson(current, wanted)) return text;
  if (isObject(current) && isObject(wanted)) {
    for (const [key, value] of Object.entries(wanted).filter(([, item]) => item !== undefined)) {
      text = Object.hasOwn(current, key)
        ? setJson(text, file, [...path, key], current[key], value)
        : appendTo(text, nodeIn(text), `${JSON.stringify(key)}: ${inline(value)}`);
    }
    for (const key of Object.keys(current))
      if (wanted[key] === undefined)
        text = remove(text, rangeOf(propertyOf(nodeIn(text), key) as Node), JSONC);
    return text;
  }
  if (Array.isArray(current) && Array.isArray(wanted) && current.length > 0)
    return setList(text, current, wanted, (version, index) => rangeOf(nodeIn(version, index)), JSONC);
  return splice(text, rangeOf(nodeIn(text)), inline(wanted));
}
