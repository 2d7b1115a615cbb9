import { readFileSync } from 'node:fs';
import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { codeOf, messageOf, UsageError } from '../errors.js';
import { numberFrom } from './decimal.js';

export type Path = readonly (string | number)[];

/** A parsed file that can say where each of its values stands. */
export interface Source {
  value: unknown;
  /** `file:line` of the value, or of the nearest one above it that exists. */
  where(path: Path): string;
}

/** The text as it is on disk, with its byte order mark if it has one. */
export function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw new UsageError(`${file} is not UTF-8 text.`, 'Save it as UTF-8.');
    throw new UsageError(
      code === 'ENOENT' ? `${file} does not exist.` : `Cannot read ${file}: ${messageOf(error)}`,
    );
  }
}

const SYNTAX_HINTS: Record<string, string> = {
  CommaExpected: 'Put a comma after the value before this one.',
  InvalidEscapeCharacter: 'In a Windows path, write each \\ twice, or use /.',
  InvalidSymbol: 'Keys and text go in straight double quotes.',
};

export function parseJsonc(text: string, file: string): Source & { root?: Node } {
  const at = (offset: number) => `${file}:${text.slice(0, offset).split(/\r\n?|\n/).length}`;
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text.replace(/^\uFEFF/, ' '), errors, {
      allowTrailingComma: true,
      allowEmptyContent: true,
    });
  } catch {
    throw new UsageError(`${file}:1: It is nested too deeply.`);
  }
  const [error] = errors;
  if (error) {
    const name = printParseErrorCode(error.error);
    const words = name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    throw new UsageError(
      `${at(error.offset)}: Not valid JSON: ${words}.`,
      SYNTAX_HINTS[name] ?? 'Look for a missing quote, comma or bracket.',
    );
  }

  function read(node: Node, depth: number): unknown {
    if (depth > 100) throw new UsageError(`${at(node.offset)}: It is nested too deeply.`);
    if (node.type === 'array') return node.children?.map((child) => read(child, depth + 1));
    if (node.type === 'number') return numberFrom(text.slice(node.offset, node.offset + node.length));
    if (node.type !== 'object') return node.value;
    const entries = new Map<string, unknown>();
    for (const { offset, children: [key, value] = [] } of node.children ?? []) {
      if (key?.value === '__proto__')
        throw new UsageError(`${at(offset)}: The key "__proto__" cannot be used.`);
      if (entries.has(key?.value))
        throw new UsageError(
          `${at(offset)}: The key "${key?.value}" appears twice.`,
          'Merge the two, or remove one.',
        );
      entries.set(key?.value, value && read(value, depth + 1));
    }
    return Object.fromEntries(entries);
  }

  function where(path: Path): string {
    const node = root && findNodeAtLocation(root, [...path]);
    if (!node) return path.length > 0 ? where(path.slice(0, -1)) : at(0);
    return at(node.parent?.type === 'property' ? node.parent.offset : node.offset);
  }
  return { value: root && read(root, 0), where, root };
}
