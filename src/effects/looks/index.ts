import path from 'node:path';
import { type Effect, type Ground, unjudged } from '../../call/effect.js';
import { isShare } from '../paths.js';
import { isFolder } from '../project.js';
import { doubtsOnCheckout } from './brought.js';
import { CannotLook, gitFor } from './git.js';
import type { Looking } from './looking.js';
import { secretsOf } from './secrets.js';

const IGNORE_FILES = /(?:^|\/)(?:\.(?:git|rg)?ignore|info\/exclude)$/;

/** What is ignored now says nothing once the line has changed the rules for that. */
async function withReachAsItWillBe(effect: Effect, ground: Ground): Promise<Effect> {
  if (!effect.reach?.skipsIgnored || ground.earlier.length + ground.rewrites.length === 0) return effect;
  const { changedEarlier } = await import('./earlier.js');
  if (!(await changedEarlier(ground, (file) => IGNORE_FILES.test(file)))) return effect;
  return { ...effect, reach: { ...effect.reach, skipsIgnored: false, skipsHidden: false } };
}

/** Whether a copy's target is no folder, and nothing else in the call could make it one. */
function landsOnFile({ ifFolder, source }: Effect, { described, scene: { site } }: Looking): boolean {
  if (
    !ifFolder ||
    !site.local ||
    isShare(ifFolder) ||
    isFolder(ifFolder) ||
    !isFolder(path.dirname(ifFolder))
  )
    return false;
  return described.every((other) => other.kind === 'read' || other.source === source);
}

async function seen(effect: Effect, looking: Looking): Promise<Effect[]> {
  const { look, source, script } = effect;
  if (landsOnFile(effect, looking)) return [];
  if (look) return (await look(looking)).map((found) => ({ source, script, ...found }));
  const found = await secretsOf(await withReachAsItWillBe(effect, looking), looking);
  found.push(...(await doubtsOnCheckout(effect, looking)));
  if (effect.kind !== 'run' && !effect.runsFile) return found;
  const { recipesOf } = await import('./recipes.js');
  return [...found, ...(await recipesOf(effect, looking))];
}

type Given = Pick<Looking, 'scene' | 'memo' | 'isShown'>;

/** A description goes by words. This corrects it by the files and the repository as they are now. */
export async function afterLooking(described: Effect[], given: Given): Promise<Effect[]> {
  const { scene } = given;
  const earlier: Effect[] = [];
  const looking: Looking = { described, earlier, rewrites: [], git: gitFor(scene.site), ...given };
  for (const effect of described) {
    const found = await seen(effect, looking).catch((error) => {
      if (!(error instanceof CannotLook)) throw error;
      const { command, prefix, source } = effect;
      return [...(effect.look ? [] : [effect]), { ...unjudged(error.message, source), command, prefix }];
    });
    earlier.push(...found);
  }
  const changesFiles = earlier.some(({ kind }) => kind === 'write' || kind === 'delete');
  if (!scene.site.local || !changesFiles) return earlier;
  return (await import('./losses.js')).withLosses(earlier, looking, scene);
}
