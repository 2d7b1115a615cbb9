import type { Regime } from '../approval/context.js';
import { chooseStrategy, denies } from '../approval/route.js';
import { traitsOf } from '../approval/traits.js';
import { askOf, DEMAND } from '../call/ask.js';
import { sameJson } from '../json/digest.js';
import { evaluate } from '../policy/evaluate.js';
import { NO_PAST } from '../policy/past.js';
import { AFTER_PREFIX, askedBy, labelsOf, reasonsOf } from '../policy/verdict.js';
import { BY_THE_RULES, settle } from '../requests/answers.js';
import { argumentsOf, isLive, type LiveRequest, loadRequest } from '../requests/request.js';
import type { Requests } from '../requests/requests.js';
import { move } from '../requests/states.js';

/** Judges waiting requests by new rules. What a built-in rule, a limit, a pin or a label asked stays for a person. */
export async function rejudge(
  requests: Requests,
  isOurs: (request: LiveRequest) => boolean,
  regime: Regime,
): Promise<void> {
  for (const seen of (await requests.live()).filter(isOurs)) {
    const { payload, caller } = seen;
    const verdict = await evaluate(
      regime.policy,
      { ...payload, past: NO_PAST, caller, arguments: argumentsOf(payload) },
      [],
    );
    const strategy = verdict.action === 'ask' ? chooseStrategy(verdict, regime) : undefined;
    const demand = strategy ? traitsOf(strategy).demand : DEMAND.nobody;
    const wasAfter = payload.ask.ruleIds.some((id) => id.startsWith(AFTER_PREFIX));
    const answer = { by: labelsOf(verdict), demand: BY_THE_RULES };

    await requests.store.change(async (db) => {
      const request = await loadRequest(db, seen.id);
      if (!isLive(request) || request.revision !== seen.revision) return;
      if (denies(verdict, regime)) {
        await settle(db, request, false, { ...answer, reason: reasonsOf(verdict) });
        requests.scrubSoon();
        // Held calls hear this. A later one is judged by the rules of its own time.
        return move(db, request, 'retire');
      }
      if (request.status !== 'open' || payload.ask.needsPerson || wasAfter) return;
      if (verdict.action === 'allow') return settle(db, request, true, answer);
      const ask = askOf(verdict.findings, demand);
      // A model that handed over, or a service that was asked, is not asked again.
      if (demand === DEMAND.nobody || sameJson(ask, payload.ask)) return;
      await move(db, request, 'revise', {
        payload: { ...request.payload, ask, reason: askedBy(verdict), lesson: undefined, allowedBy: [] },
      });
    });
  }
}
