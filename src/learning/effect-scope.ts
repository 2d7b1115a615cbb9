import { type Effect, takesPath } from '../effects/effect.js';
import { isWithin, type Project } from '../effects/project.js';
import { singleQuoted } from '../effects/shell/arg.js';
import type { Site } from '../policy/conditions/condition.js';
import { hostIn } from '../policy/conditions/host.js';
import type { Conditions } from '../policy/rule.js';
import { surroundingsOf } from './folders.js';

const quoted = (word: string) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : singleQuoted(word));

function prefixOf({ command = [], prefix = 0 }: Effect): string | undefined {
  const words = command.slice(0, prefix);
  const isLiteral = (word?: string): word is string =>
    word !== undefined && word.length <= 200 && !/[\n\\]/.test(word);
  return words.length > 0 && words.every(isLiteral) ? words.map(quoted).join(' ') : undefined;
}

function destinationOf({ kind, target }: Effect): Conditions | undefined {
  if (target === undefined || target.length > 200) return undefined;
  const host = kind === 'fetch' && /^https?:/i.test(target) && hostIn(target);
  return host ? { host } : { equals: target };
}

/** The narrowest conditions that cover an effect. There are none for what is never remembered. */
export function conditionsFor(
  effect: Effect,
  { site, project, ...named }: { site: Site; project?: Project; isWhole?: boolean },
): Conditions | true | undefined {
  const { kind, target, doubt, reach } = effect;
  if (doubt || kind === 'discard' || kind === 'system') return undefined;
  const prefix = prefixOf(effect);
  if (effect.command && !prefix) return undefined;
  const command = prefix && { command: prefix };
  if (kind === 'other') return command || undefined;
  // With no target only the tool can narrow it, which says nothing of a shell line or of who is told.
  if (target === undefined)
    return kind === 'send' ? undefined : command || (effect.source ? undefined : true);
  const isWhole = kind === 'run' || reach !== undefined || effect.written?.endsWith('/.') || named.isWhole;
  const place = takesPath(kind) ? surroundingsOf(target, { site, project, isWhole }) : destinationOf(effect);
  if (!place || (reach && place.glob)) return undefined;
  // Outside the project the question was the place, whichever program works there.
  const isElsewhere = project && !project.folders.some((folder) => isWithin(folder, target));
  if (isElsewhere && !reach && place.within && (kind === 'write' || kind === 'run')) return place;
  // What reaches into a folder meets its hidden files too.
  if (reach && place.not)
    return kind === 'read' && command ? { ...command, within: place.within } : undefined;
  return { ...command, ...place };
}
