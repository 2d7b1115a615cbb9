import { askOf, DEMAND } from '../approval/ask.js';
import type { Rules } from '../approval/host.js';
import { chooseStrategy } from '../approval/route.js';
import type { ApprovalStrategy } from '../approval/strategy.js';
import { sameJson } from '../json/digest.js';
import type { JsonObject } from '../json/values.js';
import { evaluate } from '../policy/evaluate.js';
import type { Policy } from '../policy/policy.js';
import { type Finding, labelsOf, reasonsOf, type Verdict } from '../policy/verdict.js';
import { BY_THE_RULES, settle } from './answers.js';
import { argumentsOf, isLive, type LiveRequest, loadRequest, updateRequest } from './request.js';
import type { Requests } from './requests.js';

export function verdictOn(
  { payload: { tool, site }, caller }: LiveRequest,
  args: JsonObject,
  policy: Policy<ApprovalStrategy>,
  guards: Finding<never>[] = [],
): Promise<Verdict<ApprovalStrategy>> {
  return evaluate(policy, { tool, arguments: args, caller, site }, guards);
}

const strategyFor = (verdict: Verdict<ApprovalStrategy>, rules: Rules) =>
  verdict.action === 'ask' ? chooseStrategy(verdict, rules.strategy, rules) : undefined;

export function denies(verdict: Verdict<ApprovalStrategy>, rules: Rules): boolean {
  return verdict.action === 'deny' || strategyFor(verdict, rules)?.demand === DEMAND.never;
}

/** Judges waiting requests by new rules. What a built-in rule, a limit or a pin asked stays for a person. */
export async function rejudge(
  requests: Requests,
  isOurs: (request: LiveRequest) => boolean,
  rules: Rules,
  policy: Policy<ApprovalStrategy>,
): Promise<void> {
  for (const seen of (await requests.live()).filter(isOurs)) {
    const { payload } = seen;
    const verdict = await verdictOn(seen, argumentsOf(payload), policy);
    const strategy = strategyFor(verdict, rules);
    const by = labelsOf(verdict);

    await requests.store.change(async (db) => {
      const request = await loadRequest(db, seen.id);
      if (!isLive(request) || request.revision !== seen.revision) return;
      if (denies(verdict, rules)) {
        await settle(db, request, false, { by, demand: BY_THE_RULES, reason: reasonsOf(verdict) });
        // Held calls hear this. A later one is judged by the rules of its own time.
        return updateRequest(db, request.id, { live_key: null });
      }
      if (request.status !== 'open' || payload.ask.needsPerson) return;
      if (verdict.action === 'allow') return settle(db, request, true, { by, demand: BY_THE_RULES });
      // A model that handed over, or a service that was asked, is not asked again.
      if (!strategy || strategy.demand === DEMAND.nobody) return;
      const ask = askOf(verdict.findings, strategy.demand);
      if (sameJson(ask, payload.ask)) return;
      const reason = [`Asked by ${by}.`, reasonsOf(verdict)].filter(Boolean).join(' ');
      await updateRequest(db, request.id, {
        payload: { ...request.payload, ask, reason, allowedBy: [] },
        revision: request.revision + 1,
      });
    });
  }
}
