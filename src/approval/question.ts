import type { Ask } from '../call/ask.js';
import type { Call } from '../call/call.js';
import type { Approval } from '../call/decision.js';
import { buildCard, type Card } from '../card/card.js';
import { effectsOnCard, recipesOnCard } from '../card/effects.js';
import { hasChanged } from '../card/file-state.js';
import { previewOf } from '../card/preview.js';
import { stringify } from '../json/values.js';
import { lessonFor } from '../learning/lesson.js';
import { askedBy } from '../policy/verdict.js';
import { shorten, visibleLine } from '../text/visible.js';
import type { Context } from './context.js';
import { type ApprovalRequest, INSIDE } from './request.js';
import type { Ruling } from './ruling.js';

async function cardFor({ tool, site }: Call, ruling: Ruling): Promise<Card> {
  return {
    ...(await buildCard(tool, ruling.arguments, site)),
    ...effectsOnCard(await ruling.effects(), ruling.trials, site.cwd ?? site.baseDir),
    recipes: await recipesOnCard(await ruling.effects()),
    change: ruling.findings.find(({ change }) => change)?.change,
  };
}

/** Lays a call out for whoever is asked. `earlier` is an approval that no longer holds. */
export async function requestFor(
  call: Call,
  ruling: Ruling,
  ask: Ask,
  { inbox, regime, stages, handedOver }: Context,
  earlier?: Approval,
): Promise<ApprovalRequest> {
  const { id, tool, caller, signal, site } = call;
  const { arguments: args, parsed } = ruling;
  const isOutdated = await hasChanged(earlier?.origin?.file);
  const reason = [
    handedOver?.question.reason ?? askedBy(ruling),
    isOutdated && 'The file changed after the last approval.',
    parsed && `The tool reads the arguments as ${visibleLine(shorten(stringify(parsed), 1000))}.`,
  ]
    .filter(Boolean)
    .join(' ');
  const card = await cardFor(call, ruling);
  for (const stage of stages)
    Object.assign(card, await stage.forCard?.({ ...call, arguments: parsed ?? args }, ruling));
  if (call.warning) card.warnings = [call.warning, ...(card.warnings ?? [])];
  const descriptions = regime.policy.descriptionsFor(tool);
  const mayLearn = inbox && ask.rememberable && !handedOver && !parsed && !call.isRemote;
  const lesson = mayLearn
    ? await lessonFor({ tool, arguments: args, caller, site, descriptions }, ruling)
    : undefined;
  const follows = earlier?.origin?.requestId;
  const question = { call, arguments: args, reason, card, ask, descriptions, lesson, isOutdated, follows };
  return {
    ...{ id, tool, caller, signal, reason, arguments: args },
    preview: previewOf({ ...call, reason, card }, { showsFiles: !call.isRemote }),
    [INSIDE]: { question, inbox, handovers: handedOver?.handovers ?? 0 },
  };
}
