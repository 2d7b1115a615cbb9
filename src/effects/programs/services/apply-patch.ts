import { changesIn, UNREAD_PATCH } from '../../patch.js';
import { literal } from '../../shell/arg.js';
import { anyWords } from '../common.js';

/** Codex's patch tool, which it also offers as a program. */
export const APPLY_PATCH = anyWords((use) => {
  const changes = changesIn((use.args[0] ?? use.around.input)?.value ?? '');
  if (!changes) use.doubt(UNREAD_PATCH);
  for (const [kind, file] of changes ?? []) use.path(kind, literal(file));
});
