import type { Permit } from '../approval/gate.js';
import { DEMAND } from '../call/ask.js';
import type { OwnChecks } from '../clients/hook-client.js';
import { isReadInFull, nameOfVerdict } from '../policy/sandbox.js';

/**
 * Whether the hook says "allow" to a call that may run. That switches off the client's own checks, so it is said only of
 * what a person decided or what has been read in full. Otherwise the hook says nothing.
 */
export async function vouchesFor({ answered: yes, judgement }: Permit, client: OwnChecks): Promise<boolean> {
  if (!judgement) return false;
  const answered = yes?.ask;
  const allowedBy = judgement.action === 'allow' ? judgement.findings : [];
  const effects = await judgement.effects();
  if (client.mustRun) return false;

  if (answered && answered.demand > DEMAND.nobody)
    return !client.sandbox || (client.sandbox.warning !== undefined && !answered.byGrant);

  if (nameOfVerdict(judgement) === 'sandbox') return false;
  const rules = allowedBy.filter(({ id }) => id !== 'default');
  // Any rule with `does` matches a call that has no effects, though it was not written for it.
  const own = rules.filter((rule) => !rule.isPreset && rule.effects?.length !== 0);
  const left = effects.filter((effect) => !own.some((rule) => rule.effects?.includes(effect) ?? true));
  if (own.length > 0 && (own.length === rules.length || left.length === 0))
    return !client.sandbox || effects.every(isReadInFull);

  // A model, a service or a list that answered an ask counts for no more than a preset does.
  if (rules.length === 0 && !answered) return false;
  return !client.sandbox && !client.hasReviewer && left.every(isReadInFull);
}
