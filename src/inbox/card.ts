import { readFile, stat } from 'node:fs/promises';
import type { Opinion } from '../approval/decision.js';
import { sha256 } from '../json/digest.js';
import { asObject, asString, type JsonObject, stringify } from '../json/values.js';
import { Doubt, type Site } from '../policy/conditions/condition.js';
import { placesOf } from '../policy/conditions/places.js';
import type { ToolDefinition } from '../tools/tool.js';

const MAX_DIFF_BYTES = 1024 * 1024;
const DIFF_TIME_MS = 500;

export interface Field {
  name: string;
  kind: 'command' | 'sql' | 'text' | 'json';
  text: string;
  /** For a command: where it runs. */
  folder?: string;
  /** The diff already shows what it does. */
  inDiff?: boolean;
}

export interface FileStamp {
  path: string;
  digest: string;
}

/** A call laid out for a person. `fields` has every argument, whole. */
export interface Card {
  fields: Field[];
  diff?: { path: string; isNew: boolean; text: string };
  /** Why there is no diff, where one would be expected. */
  note?: string;
  file?: FileStamp;
  /** How the tool's definition differs from the accepted one. */
  change?: string;
  opinion?: Opinion;
}

const PATH_NAMES = ['path', 'file_path', 'filePath', 'file', 'filename'];
export const COMMAND_NAMES = ['command', 'cmd', 'script', 'command_line', 'commandLine'];
const FOLDER_NAMES = ['cwd', 'workdir', 'working_directory', 'workingDirectory', 'directory'];
const CONTENT_NAMES = ['content', 'contents', 'text', 'file_text'];
const EDIT_NAMES = [
  ['oldText', 'newText'],
  ['old_string', 'new_string'],
  ['old_str', 'new_str'],
  ['old_text', 'new_text'],
] as const;

const firstString = (args: JsonObject, names: string[]) =>
  names.find((name) => typeof args[name] === 'string');

export function looksLikeSql(name: string, text: string): boolean {
  return (
    name === 'sql' ||
    (/^(?:query|statement)$/.test(name) &&
      /^\s*(?:select|with|insert|update|delete|create|alter|drop|truncate|explain)\s/i.test(text))
  );
}

function fieldsOf(args: JsonObject): Field[] {
  const folder = asString(args[firstString(args, FOLDER_NAMES) ?? '']);
  return Object.entries(args).map(([name, value]) => {
    if (typeof value !== 'string' || value === '') return { name, kind: 'json', text: stringify(value, 2) };
    if (COMMAND_NAMES.includes(name)) return { name, kind: 'command', text: value, folder };
    return { name, kind: looksLikeSql(name, value) ? 'sql' : 'text', text: value };
  });
}

/** The file's text, where it is short and textual, and a digest that changes whenever the file does. */
async function look(path: string): Promise<{ digest: string; text?: string; isNew: boolean }> {
  const entry = await stat(path).catch(() => undefined);
  if (!entry) return { digest: 'absent', text: '', isNew: true };
  const bytes =
    entry.isFile() && entry.size <= MAX_DIFF_BYTES && (await readFile(path).catch(() => undefined));
  if (!bytes) return { digest: `${entry.ino} ${entry.size} ${entry.mtimeMs}`, isNew: false };
  return { digest: sha256(bytes), text: bytes.includes(0) ? undefined : bytes.toString(), isNew: false };
}

export async function hasChanged(stamp: FileStamp | undefined): Promise<boolean> {
  return stamp !== undefined && (await look(stamp.path)).digest !== stamp.digest;
}

/** How the call would change a file's text, and the arguments that say so. */
function changeIn(
  tool: ToolDefinition,
  args: JsonObject,
): { names: string[]; apply(text: string): string | undefined; ignoresLineEnds?: boolean } | undefined {
  const replaces =
    /write|create|save|edit|replace|put|update/i.test(tool.name) && !/append|insert/i.test(tool.name);
  const adds = args.append === true || /append|insert/i.test(String(args.mode ?? args.command));
  if (!replaces || adds) return undefined;
  const content = firstString(args, CONTENT_NAMES);
  if (content) return { names: [content], apply: () => args[content] as string };
  const list = Array.isArray(args.edits) ? args.edits.map(asObject) : [args];
  const names = EDIT_NAMES.find((pair) =>
    list.every((edit) => pair.every((name) => typeof edit[name] === 'string')),
  );
  if (!names) return undefined;
  // A server may read keys that the diff does not, so an edit with any others is shown as well.
  const plain = list.every((edit) =>
    Object.keys(edit).every((key) => [...names, 'replace_all'].includes(key)),
  );
  const applyEdit = (text: string | undefined, edit: JsonObject) => {
    const [old = '', replacement = ''] = names.map((name) => (edit[name] as string).replaceAll('\r\n', '\n'));
    if (!text?.includes(old)) return undefined;
    return text[edit.replace_all === true ? 'replaceAll' : 'replace'](old, () => replacement);
  };
  return {
    names: list[0] === args ? [...names] : plain ? ['edits'] : [],
    apply: (text: string) => list.reduce(applyEdit, text),
    ignoresLineEnds: true,
  };
}

export async function diffOf(before: string, after: string): Promise<string | undefined> {
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, timeout: DIFF_TIME_MS });
  return patch?.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}

export async function buildCard(tool: ToolDefinition, args: JsonObject, site: Site): Promise<Card> {
  const fields = fieldsOf(args);
  const pathName = firstString(args, PATH_NAMES);
  const change = site.local && pathName && changeIn(tool, args);
  const places = change && placesOf(args[pathName], { site, certain: true, memo: new Map() });
  if (!places || places instanceof Doubt) return { fields };
  const [path, other] = places.reached;
  if (!path || other) return { fields, note: 'No diff: the path may lead to more than one file.' };

  const { digest, text, isNew } = await look(path);
  const file = { path: places.written, digest };
  if (text === undefined)
    return { fields, file, note: 'No diff: what is there now is not a text file of up to 1 MB.' };
  const before = change.ignoresLineEnds ? text.replaceAll('\r\n', '\n') : text;
  const after = change.apply(before);
  if (after === undefined)
    return { fields, file, note: 'No diff: the text to replace is not in the file as written.' };
  const diff = after.length <= MAX_DIFF_BYTES ? await diffOf(before, after) : undefined;
  if (diff === undefined) return { fields, file, note: 'No diff: the change is too large to compare.' };
  return {
    fields: fields.map((field) => (change.names.includes(field.name) ? { ...field, inDiff: true } : field)),
    diff: { path, isNew, text: diff },
    file,
  };
}
