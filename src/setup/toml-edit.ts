import { patch } from '@decimalturn/toml-patch';
import type { JsonObject } from '../json/values.js';

const TOKEN = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\]|\\.)*"|'[^']*'|#[^\r\n]*/g;
const HEADING = /^((?:[ \t]*#.*\r?\n)+)(?=[ \t]*(\[[^\]]*\]))/gm;

const commentsIn = (text: string) => (text.match(TOKEN) ?? []).filter((token) => token.startsWith('#'));

/** The patcher would put a new key below the comments that head the next table, so they are set aside meanwhile. */
function patchAroundHeadings(text: string, wanted: JsonObject): string {
  const headings = new Map<string, string>();
  const bare = text.replace(HEADING, (comments, _, header: string) => {
    if (headings.has(header)) return comments;
    headings.set(header, comments);
    return '';
  });
  return patch(bare, wanted).replace(/^[ \t]*(\[[^\]]*\])/gm, (line, header: string) => {
    const comments = headings.get(header) ?? '';
    headings.delete(header);
    return comments + line;
  });
}

/** Makes a TOML text mean `wanted`. The comments of keys that go are kept, under the header of the entry `name`. */
export function setToml(text: string, name: string, wanted: JsonObject): string {
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const patched = patchAroundHeadings(text.slice(mark.length), wanted);
  const kept = commentsIn(patched);
  const lost = commentsIn(text).filter(
    (comment) => !kept.includes(comment) || !kept.splice(kept.indexOf(comment), 1),
  );
  const header = [...patched.matchAll(/^[ \t]*\[[\w-]+\.["']?(.+?)["']?\].*/gm)].find(
    (match) => match[1] === name,
  );
  const end = header ? header.index + header[0].length : patched.trimEnd().length;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  return mark + patched.slice(0, end) + lost.map((comment) => eol + comment).join('') + patched.slice(end);
}
