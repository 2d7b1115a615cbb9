import { shorten } from '../../base/text/visible.js';
import type { Effect } from '../../call/effect.js';
import type { Trial } from '../../policy/policy-rule.js';
import type { Action } from '../../policy/rule.js';
import type { Card } from './card.js';
import { diffOf } from './diff.js';
import { scriptStampOf } from './file-state.js';
import { summaryOf } from './summary.js';

type Trials = Trial<unknown>[];

/** The rule that decides about one effect: the strictest of those that name it. */
export function ruleOn(effect: Effect, trials: Trials): { action: Action; label: string } | undefined {
  const naming = trials.filter(
    ({ effects, matched, rule }) => effects?.includes(effect) && (matched || rule.action === 'allow'),
  );
  const by = (action: Action) => naming.find(({ rule }) => rule.action === action)?.rule;
  return by('deny') ?? by('ask') ?? by('allow');
}

export async function recipesOnCard(effects: Effect[]): Promise<Card['recipes']> {
  const recipes = new Map(effects.flatMap(({ recipe }) => (recipe ? [[recipe.file, recipe] as const] : [])));
  const shown: Card['recipes'] = [];
  for (const { file, before, after, added } of recipes.values()) {
    const diff = added?.map((line) => `+${line}`).join('\n') ?? (await diffOf(before, after));
    shown.push({
      path: file,
      diff: diff ?? '@@ It is too large to compare. Look at it before you allow this. @@',
    });
  }
  return shown.length > 0 ? shown : undefined;
}

/** What a card says of a call's effects. It says nothing of a tool that is not described. */
export function effectsOnCard(
  effects: Effect[],
  trials: Trials,
  folder?: string,
): Pick<Card, 'summary' | 'marked' | 'folder' | 'scripts' | 'scriptStamp'> {
  if (effects.some(({ isUndescribed }) => isUndescribed)) return {};
  const asked = effects.filter((effect) => ruleOn(effect, trials)?.action !== 'allow');
  const sourcesOf = (some: Effect[]) => [...new Set(some.flatMap(({ source }) => source ?? []))];
  const scripts = effects.flatMap(({ script }) => (script ? shorten(script, 1000) : []));
  return {
    summary: summaryOf(effects, asked, folder),
    marked: sourcesOf(asked).slice(0, 20),
    folder: sourcesOf(effects).length > 0 ? folder : undefined,
    scriptStamp: scriptStampOf(effects),
    scripts: [...new Set(scripts)].slice(0, 5),
  };
}
