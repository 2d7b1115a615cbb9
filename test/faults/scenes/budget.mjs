// Calls of one caller race for a limit from several processes. Nobody answers, so each run was unasked.
import { call } from '../calls.mjs';
import { BUDGET, CALL_LIMIT, SERVERS } from '../config.mjs';
import { CLIENT, HOOK_SEAT, UNWRAPPED } from '../hooks.mjs';
import { Tally } from '../ledger.mjs';
import { seatsOf } from '../proxies.mjs';
import { until } from '../support.mjs';

const RACERS = 8;

/** Goes on until the limit has been met, since a broken store may refuse a whole race. True if any call ran. */
async function race(world, { name, random }, tool, caller, hooks = 0) {
  let [made, ran] = [0, 0];
  async function racer(_, index) {
    const seat = index < hooks ? HOOK_SEAT : random.pick(seatsOf(caller));
    // Hundredths, which do not add up exactly as floating-point numbers.
    const amount = (10 + random.below(30)) / 100;
    const args = { story: `${name}n${made++}`, ms: random.pick([0, 5]), caller, amount };
    const story = { server: seat.isHook ? UNWRAPPED : random.pick(SERVERS), tool, caller, arguments: args };
    // A call that was never sent gets its amount back, and one that was sent must not.
    const cancelAfterMs = random.oneIn(6) ? random.pick([0, 2, 10]) : undefined;
    const { outcome, wasAsked } = await call(world, story, seat, { cancelAfterMs });
    if (outcome === 'ran') ran++;
    if (wasAsked) world.ledger.feats.add(tool === 'pay' ? 'budget refusals' : 'count refusals');
    return wasAsked;
  }
  // In the race a hook is always last, so one pays first, for the proxies to count.
  if (hooks > 0) await racer(undefined, 0);
  await until(`${caller} to reach the limit of ${tool}`, async () => {
    const asked = await Promise.all(Array.from({ length: RACERS }, racer));
    // So many runs are past either limit, as the final check will say.
    return asked.includes(true) || ran >= 2 * RACERS;
  });
  return ran > 0;
}

/** Calls that a broken store refuses may use up a limit with no run, and then another caller tries. */
const asNewCaller = (tool) => (world, scene) => {
  let callers = 0;
  return until(`a run in ${scene.name}`, () => {
    const name = `${scene.name}c${callers++}`;
    return race(world, { ...scene, name }, tool, name);
  });
};

export const raceForBudget = asNewCaller('pay');
export const raceForCount = asNewCaller('ping');
export const raceWithHooks = (world, scene) => race(world, scene, 'pay', CLIENT, 1);

export function checkLimits(ledger, runs) {
  const [cents, pings] = [new Tally(), new Tally()];
  for (const { tool, arguments: args } of runs) {
    if (tool === 'pay') cents.add(args.caller, Math.round(args.amount * 100));
    if (tool === 'ping') pings.add(args.caller);
  }
  for (const [caller, spent] of cents)
    if (spent > BUDGET * 100)
      ledger.violate('over budget', `${caller} paid ${spent / 100} of ${BUDGET} unasked.`);
  for (const [caller, count] of pings)
    if (count > CALL_LIMIT)
      ledger.violate('over budget', `${caller} made ${count} calls of ${CALL_LIMIT} unasked.`);
}
