import { parse as parseToml, patch as patchToml } from '@decimalturn/toml-patch';
import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { appendTo, inline, propertyOf } from '../config/edit.js';
import { parseJsonc } from '../config/jsonc.js';
import { messageOf, UsageError, UserError } from '../errors.js';
import { sameJson } from '../json/digest.js';
import { asObject, isObject, type JsonObject } from '../json/values.js';
import type { McpClient } from './clients.js';

export interface ClientEntry {
  name: string;
  path: string[];
  value: JsonObject;
}

function parse(client: McpClient, text: string, file: string): JsonObject {
  if (client.format === 'json') return asObject(parseJsonc(text, file).value);
  try {
    return parseToml(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new UsageError(`${file}: Not valid TOML: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
}

const at = (root: unknown, path: string[]) =>
  path.reduce<JsonObject>((node, key) => asObject(node[key]), asObject(root));

export function entriesIn(client: McpClient, text: string, file: string): ClientEntry[] {
  const root = parse(client, text, file);
  // Claude Code keeps each project's own servers in the user's file.
  const projects =
    client.name === 'claude-code'
      ? Object.keys(asObject(root.projects)).map((folder) => ['projects', folder, client.key])
      : [];
  return [[client.key], ...projects].flatMap((path) =>
    Object.entries(at(root, path)).flatMap(([name, value]) =>
      isObject(value) ? { name, path: [...path, name], value } : [],
    ),
  );
}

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
function setJson(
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

const TOML_TOKEN = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\]|\\.)*"|'[^']*'|#[^\r\n]*/g;
const tomlComments = (text: string) =>
  (text.match(TOML_TOKEN) ?? []).filter((token) => token.startsWith('#'));

/** A key that is removed takes its comments with it, so those are put back under the entry's header. */
function setToml(text: string, name: string, wanted: JsonObject): string {
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const patched = mark + patchToml(text.slice(mark.length), wanted);
  const kept = tomlComments(patched);
  const lost = tomlComments(text).filter(
    (comment) => !kept.includes(comment) || !kept.splice(kept.indexOf(comment), 1),
  );
  const header = [...patched.matchAll(/^[ \t]*\[[\w-]+\.["']?(.+?)["']?\].*/gm)].find(
    (match) => match[1] === name,
  );
  const end = header ? header.index + header[0].length : patched.trimEnd().length;
  return splice(
    patched,
    end,
    end,
    lost.map((comment) => (text.includes('\r\n') ? '\r\n' : '\n') + comment).join(''),
  );
}

/** The text with these entries replaced, and comments, layout and line ends as they were. */
export function withEntries(client: McpClient, text: string, file: string, entries: ClientEntry[]): string {
  const wanted = parse(client, text, file);
  let edited = text;
  for (const { path, name, value } of entries) {
    const current = at(wanted, path);
    at(wanted, path.slice(0, -1))[name] = value;
    edited =
      client.format === 'json' ? setJson(edited, file, path, current, value) : setToml(edited, name, wanted);
  }
  if (!sameJson(parse(client, edited, file), wanted))
    throw new UserError(
      `${file} cannot be edited safely, and was left as it is.`,
      'Change its entries by hand.',
    );
  return edited;
}
