import { parse as parseToml } from '@decimalturn/toml-patch';
import { parseJsonc } from '../config/jsonc.js';
import { messageOf, UsageError, UserError } from '../errors.js';
import { sameJson } from '../json/digest.js';
import { asObject, isObject, type JsonObject } from '../json/values.js';
import type { McpClient } from './clients.js';
import { setJson } from './json-edit.js';
import { setToml } from './toml-edit.js';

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
