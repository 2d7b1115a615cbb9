import type { Memo } from '../../call/budget.js';
import { type Effect, type Ground, type Scene, unjudged } from '../../call/effect.js';
import { CannotLook, gitFor } from './git.js';
import { secretsOf } from './secrets.js';

export interface Looking {
  scene: Scene;
  memo: Memo;
  /** A person has the call before them, so its recipes count as seen. */
  isShown?: boolean;
}

const IGNORE_FILES = /(?:^|\/)(?:\.(?:git|rg)?ignore|info\/exclude)$/;

/** What is ignored now says nothing once the line has changed the rules for that. */
async function withReachAsItWillBe(effect: Effect, ground: Ground): Promise<Effect> {
  if (!effect.reach?.skipsIgnored || ground.earlier.length + ground.rewrites.length === 0) return effect;
  const { changedEarlier } = await import('./earlier.js');
  if (!(await changedEarlier(ground, (file) => IGNORE_FILES.test(file)))) return effect;
  return { ...effect, reach: { ...effect.reach, skipsIgnored: false, skipsHidden: false } };
}

async function seen(effect: Effect, all: Effect[], ground: Ground, looking: Looking): Promise<Effect[]> {
  const { look, source, script } = effect;
  if (look) return (await look(ground)).map((found) => ({ source, script, ...found }));
  const found = await secretsOf(await withReachAsItWillBe(effect, ground), ground, looking);
  if (effect.kind !== 'run' && !effect.runsFile) return found;
  const { recipesOf } = await import('./recipes.js');
  return [...found, ...(await recipesOf(effect, all, ground, looking))];
}

/** A description goes by words. This corrects it by the files and the repository as they are now. */
export async function afterLooking(described: Effect[], looking: Looking): Promise<Effect[]> {
  const { site } = looking.scene;
  const ground: Ground = { earlier: [], rewrites: [], git: gitFor(site) };
  for (const effect of described) {
    const found = await seen(effect, described, ground, looking).catch((error) => {
      if (!(error instanceof CannotLook)) throw error;
      const { command, prefix, source } = effect;
      return [...(effect.look ? [] : [effect]), { ...unjudged(error.message, source), command, prefix }];
    });
    ground.earlier.push(...found);
  }
  const changesFiles = ground.earlier.some(({ kind }) => kind === 'write' || kind === 'delete');
  if (!site.local || !changesFiles) return ground.earlier;
  return (await import('./losses.js')).withLosses(ground.earlier, ground, looking.scene);
}
