import type { Node } from 'jsonc-parser';
import { stringify } from '../json/values.js';
import { lineEndOf } from './text-edit.js';

const endOf = (node: Node) => node.offset + node.length;

/** The blanks that start the line at `offset`, if nothing else comes before it. */
function indentAt(text: string, offset: number): string | undefined {
  const before = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  return /^[ \t]*$/.test(before) ? before : undefined;
}

/** On one line, spaced as people write it. */
export function inline(value: unknown): string {
  return stringify(value, 1)
    .replace(/\[\n */g, '[')
    .replace(/\n *\]/g, ']')
    .replace(/\n */g, ' ');
}

/** Adds a last element or property. Every other character stays where it is, comments too. */
export function appendTo(text: string, container: Node, addition: string): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const closeIndent = indentAt(text, close);
  const tail = last ? text.slice(endOf(last), close).replace(/\/\/[^\n]*|\/\*[\s\S]*?\*\//g, '') : '';
  const hasComma = tail.includes(',');
  const split = last ? endOf(last) : container.offset + 1;
  const at = Math.max(
    split,
    closeIndent === undefined ? text.slice(0, close).trimEnd().length : close - closeIndent.length,
  );
  const indent = (last && indentAt(text, last.offset)) ?? `${closeIndent}  `;
  const added =
    closeIndent === undefined
      ? `${last ? ' ' : ''}${addition}`
      : `${indent}${addition}${hasComma ? ',' : ''}${lineEndOf(text)}`;
  return (
    text.slice(0, split) + (last && !hasComma ? ',' : '') + text.slice(split, at) + added + text.slice(at)
  );
}

export function propertyOf(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.find(({ children }) => children?.[0]?.value === key);
}
