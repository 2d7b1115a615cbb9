// All chance is drawn from the seed, which fixes the schedule, though not who wins each race.
import { BROKEN_SAVES, GOOD_SAVES, SERVERS } from './config.mjs';
import { HOOK_SEAT, UNWRAPPED } from './hooks.mjs';
import { SEATS } from './proxies.mjs';
import { Random } from './random.mjs';

/** The first calls are dense with all that is slow, so that a campaign of this length meets every kind. */
export const OPENING = 500;
/** After the opening, each gap in a lane is so many times the last, up to the lane's own. */
const THINNING = 3;
/** One story in so many is of that deck. The others are plain. */
const ONE_IN = { opening: { hooked: 16, mixed: 1 }, later: { hooked: 400, mixed: 20 } };

const asked = (...answers) => ({
  answers: answers.map((words) => words.split(' by ')).map(([verdict, channel]) => ({ verdict, channel })),
});

/** Two answers in one story are given at the same moment. */
const MIXED = [
  [28, { tool: 'read', answers: [] }],
  [8, { tool: 'wipe', answers: [] }],
  [6, asked()],
  [4, { tool: 'shift', answers: [] }],
  [10, asked('allow by dialog')],
  [10, asked('allow by inbox')],
  [2, asked('allow by command')],
  [8, asked('edit by inbox')],
  [4, asked('deny by dialog')],
  [4, asked('deny by inbox')],
  [1, asked('deny by command')],
  [2, asked('allow by inbox', 'allow by inbox')],
  [2, asked('allow by dialog', 'allow by inbox')],
  [2, asked('allow by inbox', 'deny by inbox')],
  [2, asked('allow by inbox', 'edit by inbox')],
  [2, asked('deny by dialog', 'allow by inbox')],
  [2, asked('allow by dialog', 'deny by inbox')],
  [2, asked('allow by dialog', 'edit by inbox')],
  [1, asked('allow by inbox', 'deny by command')],
];

const PLAIN = [
  [5, { tool: 'read', answers: [], isRetried: false }],
  [1, { tool: 'wipe', answers: [], isRetried: false }],
];

const HOOKED = [
  [6, { tool: 'read', answers: [] }],
  [2, { tool: 'wipe', answers: [] }],
  [1, asked()],
  [3, asked('allow by inbox')],
  [1, asked('edit by inbox')],
  [1, asked('deny by inbox')],
  [1, asked('allow by inbox', 'deny by inbox')],
];

/** A story is one set of arguments, unique in the campaign, and all that is done about it. */
function planStory(random, name, { tool, answers, isRetried = true }) {
  const needsDialog = answers.some(({ channel }) => channel === 'dialog');
  const first = random.pick(SEATS.filter(({ dialogs }) => dialogs || !needsDialog));
  const twins = Array.from({ length: random.oneIn(5) ? 1 + random.below(3) : 0 }, () => random.pick(SEATS));
  return {
    server: random.pick(SERVERS),
    tool: tool ?? random.pick(['write', 'write', 'shift', needsDialog ? 'write' : 'deploy']),
    arguments: { story: name, ms: random.pick([0, 0, 5, 50]) },
    seats: [first, ...twins],
    answers,
    answersLate: !needsDialog && random.oneIn(3),
    cancelAfterMs: random.oneIn(8) ? random.pick([0, 2, 10, 50, 200]) : undefined,
    replaysDialog: random.oneIn(4),
    ignoresDialogs: random.oneIn(2),
    // They come whatever happened before, since a retry after the run is what finds an unspent approval.
    retries: Array.from({ length: isRetried ? random.below(answers.length > 0 ? 3 : 2) : 0 }, () => ({
      seat: random.pick(SEATS),
      resumes: random.oneIn(2),
    })),
  };
}

/** The same story, with each of its calls made through a hook. */
function throughHooks(random, story) {
  const event = random.pick(['PreToolUse', 'PreToolUse', 'PostToolUse']);
  return {
    ...story,
    server: UNWRAPPED,
    seats: story.seats.slice(0, 2).map(() => HOOK_SEAT),
    retries: story.retries.map(() => ({ seat: HOOK_SEAT })),
    // A hook spends the first half of its life on starting.
    kill: random.oneIn(3) ? { event, at: 0.4 + 0.7 * random.share() } : undefined,
  };
}

function planAct(random, name, lane, kind) {
  return {
    name,
    lane,
    kind,
    seat: random.pick(SEATS),
    server: random.pick(SERVERS),
    goodSave: random.pick(Object.keys(GOOD_SAVES)),
    brokenSave: random.pick(Object.keys(BROKEN_SAVES)),
    lastsMs: random.below(400),
    // How much a scene draws depends on what befalls it, which must not shift the rest.
    random: new Random(`${random.seed}:${name}`),
  };
}

function timetableOf(random, lane) {
  const cards = Object.entries(lane.acts).map(([kind, [weight]]) => [weight, kind]);
  const gap = Math.floor(OPENING / (cards.length + 1));
  return { lane, gap, due: gap / 2, kinds: random.deal(cards) };
}

/** Steps in the order in which they begin. `calls` counts the stories' first attempts; retries and scenes come on top. */
export function* planCampaign({ calls, seed, firstStep = 0 }, lanes) {
  const random = new Random(seed);
  const [plain, mixed, hooked] = [PLAIN, MIXED, HOOKED].map((cards) => random.deal(cards));
  const timetables = lanes.map((lane) => timetableOf(random, lane));
  for (let planned = 0, steps = firstStep; planned < calls; ) {
    const oneIn = ONE_IN[planned < OPENING ? 'opening' : 'later'];
    const deck = random.oneIn(oneIn.hooked) ? hooked : random.oneIn(oneIn.mixed) ? mixed : plain;
    const drawn = planStory(random, `s${steps++}`, deck.next().value);
    const story = deck === hooked ? throughHooks(random, drawn) : drawn;
    story.seats = story.seats.slice(0, calls - planned);
    planned += story.seats.length;
    yield { story };
    for (const timetable of timetables) {
      const { lane, due, gap, kinds } = timetable;
      if (planned < due) continue;
      if (planned >= OPENING) timetable.gap = Math.min(lane.every, gap * THINNING);
      timetable.due += timetable.gap;
      yield { act: planAct(random, `act${steps++}`, lane, kinds.next().value) };
    }
  }
}
