import type { Effect } from '../../effects/effect.js';
import type { Permit, Stage } from '../gate.js';

const notes = () => import('../../effects/recipes/notes.js');

const concernsRecipes = ({ kind, recipe, target, command }: Effect) =>
  recipe !== undefined ||
  (kind === 'write' && target !== undefined) ||
  (kind === 'other' && command !== undefined);

/** Notes which recipes a person has let run, and what each was before an agent changed it. */
export function recipes(): Stage {
  return {
    async beforeRun({ call, origin }: Permit) {
      const effects = (call.site.local && (await origin?.effects?.())) || [];
      if (!effects.some(concernsRecipes)) return;
      const { holdRecipes, approvalsIn, approve, approveOnceRun } = await notes();
      const isAnswered = origin?.answered !== undefined && !origin.answered.byGrant;
      const approvals = approvalsIn(effects, isAnswered || origin?.isUnconfirmed === true);
      await (origin?.isUnconfirmed ? approveOnceRun(call.id, approvals) : approve(approvals));
      await holdRecipes(effects, call.site);
    },
    afterRun: async ({ call, origin }, { outcome }) =>
      origin?.isUnconfirmed ? (await notes()).settleApprovals(call.id, outcome !== 'cancelled') : undefined,
  };
}
