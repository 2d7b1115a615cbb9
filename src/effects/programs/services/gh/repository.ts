import type { Effect } from '../../../../call/effect.js';
import { GITHUB, readsForge, repositoryAt, writesForge } from '../../../forge.js';
import type { Arg } from '../../../shell/arg.js';
import { printsEnvironment } from '../../common.js';
import type { Use } from '../../use.js';
import { ownTree } from '../git/paths.js';

/** For the repository that gh finds from the remotes of its folder. */
export function inferred(use: Use, kind: 'fetch' | 'send'): Effect {
  const known = ownTree(use) !== undefined;
  if (kind === 'fetch') return { ...readsForge(GITHUB), known };
  return {
    kind,
    known,
    target: known ? "the project's repository" : `the repository of ${use.folder ?? 'some folder'}`,
  };
}

/** A command's repository is named by `--repo`, by a URL among its operands, or by `named`. */
export function contacts(use: Use, kind: 'fetch' | 'send', named: Arg[] = []): void {
  const urls = use.operands.filter(({ value, start }) =>
    (value === undefined ? /^h?t?t?p?s?(?::|$)/i : /^https?:/i).test(start),
  );
  const addresses = [...use.values('-R --repo'), ...urls, ...named];
  if (addresses.length === 0) use.add(inferred(use, kind));
  for (const { value } of addresses) {
    const place = /^[\w-]+$/.test(value ?? '') ? `${GITHUB}/${value}` : value && repositoryAt(value);
    if (place) use.add((kind === 'fetch' ? readsForge : writesForge)(place, use.around.scene.project));
    else use.add({ kind, doubt: 'name the repository as OWNER/NAME' });
  }
}

export function checkFilter(use: Use): void {
  if (
    use.values('-q --jq').some(({ value }) => value === undefined || /(?<![.\w])env\b|\$\s*ENV/.test(value))
  )
    printsEnvironment(use);
}
