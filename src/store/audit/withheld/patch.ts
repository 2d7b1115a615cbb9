import { WITHHELD } from './mark.js';

/** The lines that name a file, in a unified diff or a patch of Codex's. */
const HEADER =
  /^(?:\*\*\* (?:Add|Update|Delete) File: .*(?:\r?\n\*\*\* Move to: .*)?|--- .*\r?\n\+\+\+ .*|diff --git .*)$/gm;
const LEAD = /^(?:\*\*\* [\w ]+:|---|\+\+\+|diff --git) |\t.*/g;

const filesIn = (header: string) => header.split(/\r?\n/).map((line) => line.replace(LEAD, '').trim());

export function filesOfPatch(text: string): string[] {
  const mayBePatch = text.includes('*** ') || text.includes('+++ ');
  return mayBePatch ? (text.match(HEADER) ?? []).flatMap(filesIn) : [];
}

/** A patch with only the names of its secret files. There is nothing if the text is no patch to one. */
export function keptOfPatch(text: string, isSecret: (file: string) => boolean): string | undefined {
  if (!filesOfPatch(text).some(isSecret)) return undefined;
  const headers = [...text.matchAll(HEADER)];
  const parts = headers.map(({ 0: header, index }, at) => {
    const part = text.slice(index, headers[at + 1]?.index);
    return filesIn(header).some(isSecret) && part.trim() !== header ? `${header}\n${WITHHELD}\n` : part;
  });
  const start = text.slice(0, headers[0]?.index);
  return (/^\s*(?:\*\*\* Begin Patch\s*)?$/.test(start) ? start : `${WITHHELD}\n`) + parts.join('');
}
