import { sameJson } from '../base/json/digest.js';
import type { JsonObject } from '../base/json/values.js';
import { clock } from '../base/time.js';
import { askOf, DEMAND } from '../call/ask.js';
import type { Door } from '../call/door.js';
import { BY_THE_RULES, settle } from '../inbox/requests/answers.js';
import { redraw } from '../inbox/requests/redraw.js';
import {
  argumentsOf,
  callOf,
  isLive,
  type LiveRequest,
  loadRequest,
  type Question,
} from '../inbox/requests/request.js';
import type { Requests } from '../inbox/requests/requests.js';
import { move } from '../inbox/requests/states.js';
import type { Judgement } from '../policy/judgement.js';
import { Policy } from '../policy/policy.js';
import { AFTER_PREFIX, labelsOf, reasonsOf } from '../policy/verdict.js';
import { lastChange } from '../store/changes.js';
import type { Grounds, Rules } from './grounds.js';
import { judge } from './judge.js';
import { questionFor } from './question.js';
import { chooseStrategy, denies } from './route.js';
import { changeOnShelf } from './stages/pins/pins.js';
import { demandOf, type Strategy } from './traits.js';

/** A total also falls as time passes. */
const TOTALS_LAST_MS = 60_000;
const UNCHECKED =
  'The rules that asked are not at hand here, so they meet this edit only when the call runs.';

/** A process that can see the waiting requests, and has rules and facts of its own. */
export interface Onlooker extends Grounds {
  readonly requests: Requests;
  readonly rules: Rules & { savedAt: number };
}

export const canJudge = ({ rules }: Grounds, request: LiveRequest) => request.judge === rules.judge;

function judgeAgain(
  onlooker: Onlooker,
  request: LiveRequest,
  args: JsonObject,
): Promise<Judgement<Strategy>> {
  const { shelf, tool } = request.payload;
  const door: Door = {
    pinChange: async () => (shelf ? changeOnShelf(onlooker.requests.store, shelf, tool.name) : undefined),
  };
  return judge(callOf(request), args, onlooker, door);
}

/** A model that handed over, or a service that was asked, is not asked again. */
function askNow({ payload }: LiveRequest, judgement: Judgement<Strategy>, rules: Rules) {
  const strategy = judgement.action === 'ask' ? chooseStrategy(judgement, rules) : undefined;
  const demand = strategy ? demandOf(strategy) : DEMAND.nobody;
  return demand === DEMAND.dialog || demand === DEMAND.person
    ? askOf(judgement.findings, demand)
    : payload.ask;
}

/** The question for a request with other arguments, and why the rules refuse those if they do. */
export async function questionIfEdited(onlooker: Onlooker, request: LiveRequest, args: JsonObject) {
  const { ask, reason, card, descriptions } = request.payload;
  if (canJudge(onlooker, request)) {
    const judgement = await judgeAgain(onlooker, request, args);
    const refusal = denies(judgement, onlooker.rules)
      ? `Refused by ${labelsOf(judgement)}. ${reasonsOf(judgement) ?? ''}`.trim()
      : undefined;
    return { question: await questionFor(callOf(request), judgement, ask, onlooker), judgement, refusal };
  }
  const rules = { ...onlooker.rules, policy: new Policy<Strategy>([], 'ask', descriptions), guards: [] };
  const grounds = { rules, facts: {} };
  const judgement = await judge(callOf(request), args, grounds);
  const drawn = await questionFor(callOf(request), judgement, ask, grounds);
  const warnings = [...(drawn.card.warnings ?? []), UNCHECKED];
  const question: Question = { ...drawn, reason, card: { ...drawn.card, change: card.change, warnings } };
  return { question, judgement, refusal: undefined };
}

/** With `settles`, the rules also answer it, unless it is a person that was needed. */
async function bringUpToDate(onlooker: Onlooker, seen: LiveRequest, settles: boolean): Promise<void> {
  const { rules, requests } = onlooker;
  const judgement = await judgeAgain(onlooker, seen, argumentsOf(seen.payload));
  const question = await questionFor(callOf(seen), judgement, askNow(seen, judgement, rules), onlooker);
  const { ask, reason, card } = seen.payload;
  const isForPerson =
    seen.payload.edited || ask.needsPerson || ask.ruleIds.some((id) => id.startsWith(AFTER_PREFIX));
  const answer = { by: labelsOf(judgement), demand: BY_THE_RULES };
  const isSame =
    !settles &&
    sameJson([question.ask, question.reason, question.card], [ask, reason, { ...card, opinion: undefined }]);
  // Waking the pages for nothing would have them ask again.
  await requests.store[isSame ? 'write' : 'change'](async (db) => {
    const request = await loadRequest(db, seen.id);
    if (!isLive(request) || request.revision !== seen.revision) return;
    if (settles && denies(judgement, rules)) {
      await settle(db, request, false, { ...answer, reason: reasonsOf(judgement) });
      // Held calls hear this. A later one is judged by the rules of its own time, unless that would drop an edit.
      if (!request.payload.edited) await move(db, request, 'retire');
    } else if (settles && request.status === 'open' && judgement.action === 'allow' && !isForPerson)
      await settle(db, request, true, answer);
    else await redraw(db, request, question);
  });
}

/** After a saved config: judges each waiting request by the new rules. */
export async function applyNewRules(onlooker: Onlooker): Promise<void> {
  for (const request of await onlooker.requests.live())
    if (canJudge(onlooker, request)) await bringUpToDate(onlooker, request, true);
}

/** Before cards are shown: draws again those that are older than the rules, a pin, a label or a total. */
export async function redrawOutdated(onlooker: Onlooker): Promise<void> {
  const { rules, requests } = onlooker;
  const outdated = await requests.store.read(async (db) => {
    const facts = Math.max(rules.savedAt, await lastChange(db, 'facts'));
    const totals = Math.max(clock.now() - TOTALS_LAST_MS, await lastChange(db, 'tallies'));
    return db
      .selectFrom('requests')
      .select('id')
      .where('status', '=', 'open')
      .where('judge', '=', rules.judge ?? '?')
      .where(({ or, and, eb: is }) =>
        or([is('judged_at', '<=', facts), and([is('is_limited', '=', 1), is('judged_at', '<=', totals)])]),
      )
      .execute();
  });
  for (const { id } of outdated)
    for (const request of await requests.live([id])) await bringUpToDate(onlooker, request, false);
}
