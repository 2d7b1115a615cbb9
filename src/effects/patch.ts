import type { EffectKind } from '../call/effect.js';

/** Codex trims a line before it looks for a header, so one may hide in what looks like context. */
const HEADER = /^[\s\x85]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/s;
const MARK = /^\*\*\* (?!(?:Begin Patch|End Patch|End of File)\s*$)/;
const KINDS: Record<string, EffectKind[]> = {
  'Add File': ['write'],
  'Update File': ['read', 'write'],
  'Delete File': ['delete'],
  'Move to': ['write'],
};

export const UNREAD_PATCH = 'give a plain patch, with one header for each file';

/** What a patch in the format of Codex's `apply_patch` does to files. There is nothing if it is not understood. */
export function changesIn(patch: string): [kind: EffectKind, file: string][] | undefined {
  const changes: [EffectKind, string][] = [];
  let previous = '';
  for (const line of patch.split(/\r?\n/)) {
    const [, action, rest = ''] = HEADER.exec(line) ?? [];
    if (action === undefined && MARK.test(line)) return undefined;
    if (action === undefined) continue;
    const file = rest.slice(1);
    if (!rest.startsWith(' ') || /^(?:[\s\x85~]|$)|[\s\x85]$/.test(file)) return undefined;
    if (action === 'Move to' && previous) changes.push(['delete', previous]);
    for (const kind of KINDS[action] ?? []) changes.push([kind, file]);
    previous = file;
  }
  return changes.length > 0 ? changes : undefined;
}
