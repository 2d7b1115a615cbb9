import type { ParseError } from 'toml-eslint-parser';
import { setJson } from '../../base/edit/json-edit.js';
import { parseToml, setToml } from '../../base/edit/toml-edit.js';
import { messageOf, UsageError, UserError } from '../../base/errors.js';
import { sameJson } from '../../base/json/digest.js';
import { parseJsonc } from '../../base/json/jsonc.js';
import { asObject, isObject, type JsonObject, omit } from '../../base/json/values.js';
import type { ClientFile } from './clients.js';
import { under } from './mcp-client.js';

export interface ClientEntry {
  name: string;
  path: string[];
  /** With the usual keys, whatever the client calls them. */
  value: JsonObject;
  /** The folder of the project that it is for. */
  project?: string;
  /** After how many seconds the client gives up on a call to it, where that is set. */
  patience?: number;
}

/** With no value, the entry goes. */
export interface Change {
  path: string[];
  value?: JsonObject;
}

export function meaningOf({ client, file }: ClientFile, text: string): JsonObject {
  if (client.format !== 'toml') return asObject(parseJsonc(text, file).value);
  try {
    return parseToml(text);
  } catch (error) {
    throw new UsageError(`${file}:${(error as ParseError).lineNumber}: Not valid TOML: ${messageOf(error)}.`);
  }
}

const at = (root: unknown, path: string[]) =>
  path.reduce<JsonObject>((node, key) => asObject(node[key]), asObject(root));

export function entriesIn(source: ClientFile, text: string): ClientEntry[] {
  const { lists = under('mcpServers'), dialect, patience } = source.client;
  const root = meaningOf(source, text);
  return lists(root).flatMap((path) =>
    Object.entries(at(root, path)).flatMap(([name, written]) => {
      const value = isObject(written) && (dialect ? dialect.read(written) : written);
      const project = path[0] === 'projects' ? path[1] : source.project;
      return value ? { name, path: [...path, name], value, project, patience: patience?.(value, root) } : [];
    }),
  );
}

function withValue(node: JsonObject, [key = '', ...rest]: string[], value?: JsonObject): JsonObject {
  const inner = rest.length > 0 ? withValue(asObject(node[key]), rest, value) : value;
  return inner ? { ...node, [key]: inner } : omit(node, key);
}

/** The text with these changes, and comments, layout and line ends as they were. */
export function withEntries(source: ClientFile, text: string, changes: Change[]): string {
  const { client, file } = source;
  let meaning = meaningOf(source, text);
  let edited = text;
  for (const { path, value } of changes) {
    const wanted = withValue(meaning, path, value && (client.dialect?.write(value) ?? value));
    edited =
      client.format === 'toml'
        ? setToml(edited, [], meaning, wanted)
        : setJson(edited, file, [], meaning, wanted);
    meaning = wanted;
  }
  if (!sameJson(meaningOf(source, edited), meaning))
    throw new UserError(
      `${file} cannot be edited safely, and was left as it is.`,
      'Change its entries by hand.',
    );
  return edited;
}
