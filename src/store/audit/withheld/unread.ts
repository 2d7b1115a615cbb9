import { isObject } from '../../../base/json/values.js';
import type { Effect } from '../../../call/effect.js';
import { hasSecretName } from '../../../effects/secrets/names.js';
import { filesOfPatch } from './patch.js';
import { HOLDS_CODE, HOLDS_TEXT, NAMES_FILE } from './roles.js';
import { withoutLentFiles } from './touched.js';

// Effects say nothing of code, of a line that is too long or odd to read, or of a file that a service keeps.

/** A path in code is quoted, redirected to, hidden or in a folder, which `process.env` and `item.key` are not. */
const PATH_IN_CODE =
  /(?<=["'`])[\w.-]+(?=\\?["'`])|(?<=> ?|\btee (?:-a )?)[\w.-]+(?![\w./-])|(?<![\w.)\]?*-])\.[\w./-]+|\/[\w./-]+/g;
/** A long text names its file near one of its ends. */
const ENDS = 8 * 1024;
const MAX_NAMES = 500;

const pathsInCode = (text: string) =>
  withoutLentFiles(text.length > 2 * ENDS ? `${text.slice(0, ENDS)}\n${text.slice(-ENDS)}` : text).match(
    PATH_IN_CODE,
  ) ?? [];

const FINDS_FILES = /^(?:find|xargs) /;
/** Whether a command may get its files or its code from elsewhere in the call. */
const needsWholeLine = (source?: string) => !source || source.includes('<<') || FINDS_FILES.test(source);

function* textsByName(args: unknown): Generator<[name: string, text: string]> {
  const ahead: [string, unknown][] = [['', args]];
  for (const [name, value] of ahead) {
    if (typeof value === 'string') yield [name, value];
    else if (Array.isArray(value)) for (const item of value) ahead.push([name, item]);
    else if (isObject(value)) for (const entry of Object.entries(value)) ahead.push(entry);
  }
}

/** The secret files that a call names where its effects do not look. `lines` are the arguments that hold a shell line. */
export function unreadSecrets(args: unknown, effects: Effect[], lines: string[]): string[] {
  const unread = effects.filter(
    ({ kind, doubt, source }) =>
      doubt ||
      (needsWholeLine(source) && (kind === 'other' || (kind === 'write' && FINDS_FILES.test(source ?? '')))),
  );
  const isPlaced = effects.some(({ kind, target }) => target && (kind === 'read' || kind === 'write'));
  if (unread.length === 0 && isPlaced) return [];
  const sources = [...new Set(unread.map(({ source }) => (needsWholeLine(source) ? undefined : source)))];
  const names = new Set(sources.flatMap((source) => pathsInCode(source ?? '')));
  const isUndescribed = effects.some((effect) => effect.isUndescribed);
  for (const [key, text] of textsByName(args)) {
    const mayBeCode = lines.includes(key) || HOLDS_CODE.test(key) || (isUndescribed && !HOLDS_TEXT.test(key));
    const found = NAMES_FILE.test(key) && text.length < 1024 ? [text] : [];
    if (sources.includes(undefined))
      // A file's name may be the key of its text.
      found.push(
        ...(key.includes('.') ? [key] : []),
        ...filesOfPatch(text).slice(0, MAX_NAMES),
        ...(mayBeCode ? pathsInCode(text) : []),
      );
    for (const name of found) names.add(name);
  }
  const all = [...names];
  return (
    all.length > MAX_NAMES ? [...all.slice(0, MAX_NAMES / 2), ...all.slice(-MAX_NAMES / 2)] : all
  ).filter(hasSecretName);
}
