import type { Effect } from '../../call/effect.js';
import type { Permit, Stage } from '../gate.js';

const notes = () => import('../../effects/recipes/notes.js');

const concernsRecipes = ({ kind, recipe, target, command }: Effect) =>
  recipe !== undefined ||
  (kind === 'write' && target !== undefined) ||
  (kind === 'other' && command !== undefined);

/** Notes which recipes a person has let run, and what each was before an agent changed it. */
export function recipes(): Stage {
  return {
    async beforeRun({ call, judgement, answered, question }: Permit) {
      const effects = (call.site.local && (await judgement?.effects())) || [];
      if (!effects.some(concernsRecipes)) return;
      const { holdRecipes, approvalsIn, approve, approveOnceRun } = await notes();
      const approvals = approvalsIn(effects, answered !== undefined && !answered.ask.byGrant);
      await (question === undefined ? approve(approvals) : approveOnceRun(call.id, approvals));
      await holdRecipes(effects, call.site);
    },
    afterRun: async ({ call, question }, { outcome }) =>
      question !== undefined ? (await notes()).settleApprovals(call.id, outcome !== 'cancelled') : undefined,
  };
}
