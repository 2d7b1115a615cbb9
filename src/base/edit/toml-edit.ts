import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { sameJson } from '../json/digest.js';
import { isObject, type JsonObject } from '../json/values.js';
import { lineEndOf, remove, type Syntax, setList, splice } from './text-edit.js';

type Path = (string | number)[];

/** A header or a `key = value`. `depth` says how much of its path comes from the table that it stands in. */
interface Item {
  path: Path;
  depth: number;
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

const quoted = (text: string) => JSON.stringify(text).replaceAll('\x7f', '\\u007f');
const keyOf = (path: Path) =>
  path.map((key) => (/^[\w-]+$/.test(`${key}`) ? key : quoted(`${key}`))).join('.');

/** As TOML 1.0 has it: a table on one line, with no comma at its end. */
function write(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(write).join(', ')}]`;
  if (!isObject(value)) return typeof value === 'string' ? quoted(value) : String(value);
  return `{ ${Object.entries(value)
    .map(([key, item]) => `${keyOf([key])} = ${write(item)}`)
    .join(', ')} }`;
}

const TOML: Syntax = {
  tokens: /"""(?:[^\\]|\\[\s\S])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|#[^\r\n]*/g,
  write,
};

const treeOf = (text: string) => parseTOML(text.replace(/^\uFEFF/, ' '), { tomlVersion: '1.1' });
export const parseToml = (text: string) => getStaticTOMLValue(treeOf(text)) as JsonObject;

function itemsIn(nodes: Item['node'][], base: Path): Item[] {
  return nodes.flatMap((node) => {
    const isTable = node.type === 'TOMLTable';
    const path = isTable ? node.resolvedKey : [...base, ...getStaticTOMLValue(node.key)];
    const inner = isTable ? node.body : node.value.type === 'TOMLInlineTable' ? node.value.body : [];
    return [{ path, depth: isTable ? path.length : base.length, node }, ...itemsIn(inner, path)];
  });
}

const itemsUnder = (text: string, path: Path) =>
  itemsIn(treeOf(text).body[0].body, []).filter((item) =>
    path.every((key, index) => item.path[index] === key),
  );

const valueAt = (text: string, path: Path) =>
  ((itemsUnder(text, path)[0] as Item).node as AST.TOMLKeyValue).value;

/** The new key follows the table's last one, and is written in the same way: on a line, dotted or in braces. */
function add(text: string, table: Path, key: string, value: unknown): string {
  const last = itemsUnder(text, table).findLast(({ depth }) => depth <= table.length);
  if (!last) return text;
  const { node, depth, path } = last;
  const pair = `${keyOf([...table.slice(depth), key])} = ${write(value)}`;
  if (node.type === 'TOMLKeyValue' && path.length === table.length)
    return splice(
      text,
      [node.value.range[0], node.value.range[0] + 1],
      `{ ${keyOf([key])} = ${write(value)}`,
    );
  const [start, end] = node.type === 'TOMLTable' ? [node.range[0], node.key.range[1]] : node.range;
  if (node.parent.type === 'TOMLInlineTable') return splice(text, [end, end], `, ${pair}`);
  const lineEnd = end + text.slice(end).search(/\r?\n|$/);
  const indent = /[ \t]*$/.exec(text.slice(text.lastIndexOf('\n', start) + 1, start))?.[0];
  return splice(text, [lineEnd, lineEnd], lineEndOf(text) + indent + pair);
}

function without(text: string, path: Path): string {
  const node = itemsUnder(text, path).findLast(
    (item) => item.node.parent.type !== 'TOMLInlineTable' || item.depth < path.length,
  )?.node;
  return node ? without(remove(text, node.range, TOML), path) : text;
}

/** Makes one value of a TOML text into `wanted`. */
export function setToml(original: string, path: Path, current: unknown, wanted: unknown): string {
  if (sameJson(current, wanted)) return original;
  if (isObject(current) && isObject(wanted)) {
    const added = Object.entries(wanted).reduce(
      (text, [key, value]) =>
        Object.hasOwn(current, key)
          ? setToml(text, [...path, key], current[key], value)
          : add(text, path, key, value),
      original,
    );
    const gone = Object.keys(current).filter((key) => !Object.hasOwn(wanted, key));
    return gone.reduce((text, key) => without(text, [...path, key]), added);
  }
  if (Array.isArray(current) && Array.isArray(wanted)) {
    const { range } = valueAt(original, path);
    if (current.length === 0) return splice(original, [range[0], range[0] + 1], write(wanted).slice(0, -1));
    const rangeOf = (text: string, index: number) =>
      ((valueAt(text, path) as AST.TOMLArray).elements[index] as AST.TOMLContentNode).range;
    return setList(original, current, wanted, rangeOf, TOML);
  }
  return splice(original, valueAt(original, path).range, write(wanted));
}
