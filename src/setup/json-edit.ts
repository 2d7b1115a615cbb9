import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { appendTo, inline, propertyOf } from '../config/edit.js';
import { parseJsonc } from '../config/jsonc.js';
import { sameJson } from '../json/digest.js';
import { isObject } from '../json/values.js';

const splice = (text: string, start: number, end: number, insert = '') =>
  text.slice(0, start) + insert + text.slice(end);
const COMMENT = /"(?:[^"\\]|\\.)*"|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;

/** Removes an element or a property with its comma, and its line if that is then empty. Comments stay. */
function remove(text: string, node: Node): string {
  const end = node.offset + node.length;
  const blanked = text.replace(COMMENT, (token) =>
    token.startsWith('"') ? token : token.replace(/[^\r\n]/g, ' '),
  );
  const after = /^\s*,/.exec(blanked.slice(end))?.[0].length;
  const comments = (text.slice(node.offset, end).match(COMMENT) ?? []).filter(
    (token) => !token.startsWith('"'),
  );
  const kept = comments
    .map((comment) =>
      comment.startsWith('//') ? comment + (text.includes('\r\n') ? '\r\n' : '\n') : comment,
    )
    .join('');
  const before = blanked.slice(0, node.offset).trimEnd().length - 1;
  let rest = after ? splice(text, end + after - 1, end + after).slice(end) : text.slice(end);
  let start =
    after || text[before] !== ','
      ? text.slice(0, node.offset)
      : splice(text.slice(0, node.offset), before, before + 1);
  if (!kept && /\n[ \t]*$/.test(start) && /^[ \t]*\r?\n/.test(rest))
    [start, rest] = [start.replace(/[ \t]*$/, ''), rest.replace(/^[ \t]*\r?\n/, '')];
  else if (after) rest = rest.replace(/^ /, '');
  else start = start.replace(/(?<=\S) $/, '');
  return start + kept + rest;
}

/** Makes one value of a JSON text into `wanted`, touching as little as it can. */
export function setJson(
  original: string,
  file: string,
  path: (string | number)[],
  current: unknown,
  wanted: unknown,
): string {
  let text = original;
  const node = (...more: (string | number)[]) =>
    findNodeAtLocation(parseJsonc(text, file).root as Node, [...path, ...more]) as Node;
  if (sameJson(current, wanted)) return text;
  if (isObject(current) && isObject(wanted)) {
    for (const [key, value] of Object.entries(wanted).filter(([, item]) => item !== undefined)) {
      text = Object.hasOwn(current, key)
        ? setJson(text, file, [...path, key], current[key], value)
        : appendTo(text, node(), `${JSON.stringify(key)}: ${inline(value)}`);
    }
    for (const key of Object.keys(current))
      if (wanted[key] === undefined) text = remove(text, propertyOf(node(), key) as Node);
    return text;
  }
  if (Array.isArray(current) && Array.isArray(wanted) && current.length > 0) {
    // Wrapping adds words at the front of a list, and unwrapping takes them away.
    let shared = 0;
    while (
      shared < Math.min(current.length, wanted.length) &&
      sameJson(current.at(-1 - shared), wanted.at(-1 - shared))
    )
      shared++;
    const added = wanted.slice(0, wanted.length - shared).map(inline);
    const { offset } = node(0);
    const gap = /\r?\n[ \t]*$/.exec(text.slice(0, offset))?.[0] ?? ' ';
    text = splice(text, offset, offset, added.map((word) => `${word},${gap}`).join(''));
    for (let count = current.length - shared; count > 0; count--) text = remove(text, node(added.length));
    return text;
  }
  return splice(text, node().offset, node().offset + node().length, inline(wanted));
}
