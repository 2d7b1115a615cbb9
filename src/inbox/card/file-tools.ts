import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { asObject, type JsonObject } from '../../base/json/values.js';
import type { Site } from '../../call/site.js';
import type { ToolDefinition } from '../../call/tool.js';
import { isTooLong } from './diff.js';

const MAX_EDITS = 200;
/** The engine's search is linear only for a short text. */
const SEARCHED_LENGTH = 128;
const MAX_NEAR_MISSES = 20;

/** Its message says why a card has no diff. */
export class NoDiff extends Error {}

export const TOO_LARGE = 'the change is too large to compare';

/** The two texts to compare, and anything else that happens to the file. */
interface Outcome {
  before: string;
  after: string;
  note?: string;
}

interface FileTool {
  /** The argument that the diff stands for. */
  shows: string;
  /** The tool must declare exactly these arguments, and the call must have no others. */
  input: z.ZodObject;
  apply(args: JsonObject, text: string, isNew: boolean): Outcome | Promise<Outcome>;
}

const withLineFeeds = (text: string) => text.replaceAll('\r\n', '\n');

function replaceFirst(text: string, old: string, replacement: string): string {
  for (let from = 0, misses = 0; misses <= MAX_NEAR_MISSES; misses++) {
    const at = text.indexOf(old.slice(0, SEARCHED_LENGTH), from);
    if (at < 0)
      throw new NoDiff(
        'the text to replace is not in the file as written. The server may still match it to lines with other spacing',
      );
    if (text.slice(at, at + old.length) === old)
      return text.slice(0, at) + replacement + text.slice(at + old.length);
    from = at + 1;
  }
  throw new NoDiff('too many places in the file begin like the text to replace');
}

const writes = (path: string, content: string): FileTool => ({
  shows: content,
  input: z.strictObject({ [path]: z.string(), [content]: z.string() }),
  apply: (args, before) => ({ before, after: String(args[content]) }),
});

const editInput = z.strictObject({
  path: z.string(),
  edits: z.array(z.strictObject({ oldText: z.string(), newText: z.string() })),
  dryRun: z.boolean().optional(),
});

/** The tools of `@modelcontextprotocol/server-filesystem`, which the tests compare these with. */
const FILE_TOOLS: Record<string, FileTool> = {
  write_file: writes('path', 'content'),
  edit_file: {
    shows: 'edits',
    input: editInput,
    async apply(args, text, isNew) {
      const { edits, dryRun } = editInput.parse(args);
      if (dryRun) throw new NoDiff('a dry run changes nothing');
      if (isNew) throw new NoDiff('there is no such file');
      if (isTooLong(text)) throw new NoDiff(TOO_LARGE);
      const before = withLineFeeds(text);
      let after = before;
      for (const { oldText, newText } of edits) {
        if ([after, oldText, newText].some(isTooLong)) throw new NoDiff(TOO_LARGE);
        await setImmediate();
        after = replaceFirst(after, withLineFeeds(oldText), withLineFeeds(newText));
      }
      const note = before === text ? undefined : 'It also turns every CRLF line end in the file into LF.';
      return { before, after, note };
    },
  },
};

/** Clients have ways to mend an edit that does not fit, so there is a diff only for one that fits as written. */
const replaces = (path: string, old: string, fresh: string, all = ''): FileTool => ({
  shows: fresh,
  input: z.looseObject({ [path]: z.string(), [old]: z.string().min(1), [fresh]: z.string() }),
  apply(args, before) {
    const [sought, replacement] = [String(args[old]), String(args[fresh])];
    if ([before, sought, replacement].some(isTooLong)) throw new NoDiff(TOO_LARGE);
    const parts = before.split(sought);
    if (parts.length < 2 || (parts.length > 2 && args[all] !== true))
      throw new NoDiff('the text to replace is not in the file exactly once');
    if (parts.length > MAX_EDITS) throw new NoDiff(TOO_LARGE);
    return { before, after: parts.join(replacement) };
  },
});

const CLIENT_TOOLS: Record<string, FileTool> = {
  'claude-code/Write': writes('file_path', 'content'),
  'claude-code/Edit': replaces('file_path', 'old_string', 'new_string', 'replace_all'),
  'gemini/write_file': writes('file_path', 'content'),
  'gemini/replace': replaces('file_path', 'old_string', 'new_string', 'allow_multiple'),
  'copilot/create': writes('path', 'file_text'),
  'copilot/edit': replaces('path', 'old_str', 'new_str'),
  'cursor/Write': writes('file_path', 'content'),
};

const namesIn = (object: unknown) => Object.keys(asObject(object)).sort().join();

/** What is known of the tool. Throws where that says nothing certain of this call. */
export function fileToolFor({ name, inputSchema }: ToolDefinition, args: JsonObject, site: Site): FileTool {
  const own = CLIENT_TOOLS[`${site.known}/${name}`];
  if (own?.input.safeParse(args).success) return own;
  const known = Object.hasOwn(FILE_TOOLS, name) ? FILE_TOOLS[name] : undefined;
  if (!known || namesIn(known.input.shape) !== namesIn(inputSchema.properties))
    throw new NoDiff('what this tool does with a file is not known');
  if (Array.isArray(args.edits) && args.edits.length > MAX_EDITS) throw new NoDiff(TOO_LARGE);
  if (!known.input.safeParse(args).success)
    throw new NoDiff('the arguments are not those that the tool declares');
  return known;
}
