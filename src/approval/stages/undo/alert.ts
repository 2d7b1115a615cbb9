import path from 'node:path';
import { plural } from '../../../base/text/visible.js';
import { isWithin } from '../../../effects/project.js';
import { hasSecretName, matcherOf } from '../../../effects/secrets/names.js';
import { SELF_STARTING_FILES } from '../../../policy/presets/files.js';
import { type Change, filesIn, isNamedIn, type States, type Watch } from './change.js';

const MAX_NAMED = 3;

const runsLater = matcherOf(SELF_STARTING_FILES.glob);

/** What the user must hear at once: a call changed a secret file, or one that runs later, and did not name it. */
export function alertOn(change: Change, states: States, watch: Watch): string | undefined {
  const trees = (watch.snapshots ?? []).map(({ tree }) => tree);
  const found = (states.rigged ?? []).map(
    (tree) => `the hooks or settings in ${path.join(tree, '.git')}, which undo leaves`,
  );
  for (const file of filesIn(states)) {
    const tree = trees.find((folder) => isWithin(folder, file));
    if (!tree || isNamedIn(watch.roots, file)) continue;
    const name = path.relative(tree, file);
    if (hasSecretName(name)) found.push(`${file}, which may hold secrets`);
    else if (runsLater(name)) found.push(`${file}, which runs later`);
  }
  if (found.length === 0) return undefined;
  const more = found.length > MAX_NAMED ? `; and ${plural(found.length - MAX_NAMED, 'more file')}` : '';
  const call = `A ${change.tool} call of ${change.caller}`;
  return `${call} changed what it did not name: ${found.slice(0, MAX_NAMED).join('; ')}${more}. "undo ${change.id}" takes it back.`;
}
