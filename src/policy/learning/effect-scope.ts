import { type Effect, takesPath } from '../../call/effect.js';
import type { Project, Site } from '../../call/site.js';
import { projectFolderOf } from '../../effects/project.js';
import { folderAsNamed } from '../conditions/from.js';
import { hostIn } from '../conditions/host.js';
import type { Conditions } from '../rule.js';
import { commandConditions, stemOf } from './command-scope.js';
import { surroundingsOf } from './folders.js';

/** Those under one of these names are no feature branches. */
const SHARED_BRANCHES =
  /^(?:refs|tags|releases?|hotfix|env|deploy|prod(?:uction)?|stag(?:e|ing)|stable|v\d.*)$/i;

/** Other branches of the same family may pass, as `feat/b` after `feat/a`. */
function branchesLike(branch: string): string {
  const [family = '', rest] = branch.split('/');
  if (SHARED_BRANCHES.test(family.split('-')[0] ?? '')) return branch;
  return rest === undefined ? (stemOf(branch) ?? branch) : `${family}/*`;
}

function destinationOf({ kind, target, branch }: Effect): Conditions | undefined {
  if (target === undefined || target.length > 200) return undefined;
  const host = kind === 'fetch' && /^https?:/i.test(target) ? hostIn(target) : undefined;
  // A rule would read a star as any subdomain.
  if (host?.includes('*')) return undefined;
  return host ? { host } : { equals: target, ...(branch && { branch: branchesLike(branch) }) };
}

/** `./deploy.sh` or `terraform apply` is another thing in another folder. A verb such as `show` is not. */
function inItsFolder(
  command: Conditions,
  { folder }: Effect,
  site: Site,
  project?: Project,
): Conditions | undefined {
  if (folder === undefined || !site.local || !project || command.with?.includes('*')) return command;
  const from = folder && folderAsNamed(folder, project);
  return from && !/\*|\$\{/.test(from) ? { ...command, from } : undefined;
}

/** The narrowest conditions that cover an effect. There are none for what is never remembered. */
export function conditionsFor(
  effect: Effect,
  { site, project, ...named }: { site: Site; project?: Project; isWhole?: boolean },
): Conditions | true | undefined {
  const { kind, target, doubt, reach } = effect;
  if (doubt || kind === 'discard' || kind === 'system') return undefined;
  const command = commandConditions(effect);
  if (effect.command && !command) return undefined;
  if (kind === 'other') return command && inItsFolder(command, effect, site, project);
  // With no target only the tool can narrow it, which says nothing of a shell line or of who is told.
  if (target === undefined)
    return kind === 'send' ? undefined : command || (effect.source ? undefined : true);
  const isWhole = kind === 'run' || reach !== undefined || effect.written?.endsWith('/.') || named.isWhole;
  const place = takesPath(kind) ? surroundingsOf(target, { site, project, isWhole }) : destinationOf(effect);
  if (!place || (reach && place.glob)) return undefined;
  // Outside the project the question was the place, whichever program works there.
  const isElsewhere = project && !projectFolderOf(project, target);
  if (isElsewhere && !reach && place.within && (kind === 'write' || kind === 'run')) return place;
  // What reaches into a folder meets its hidden files too.
  if (reach && place.not)
    return kind === 'read' && command ? { ...command, within: place.within } : undefined;
  return { ...command, ...place };
}
