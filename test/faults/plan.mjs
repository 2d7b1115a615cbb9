// All chance is drawn here, before anything runs: a seed fixes the schedule, though not who wins each race.
import { BROKEN_SAVES, GOOD_SAVES, SERVERS } from './config.mjs';
import { LANES } from './faults.mjs';
import { SEATS } from './proxies.mjs';
import { Random } from './random.mjs';

const asked = (...answers) => ({
  answers: answers.map((words) => words.split(' by ')).map(([verdict, channel]) => ({ verdict, channel })),
});

/** Two answers in one story are given at the same moment. */
const STORIES = [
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

/** A story is one set of arguments, unique in the campaign, and all that is done about it. */
function planStory(random, name, { tool, answers }) {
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
    retries: Array.from({ length: random.below(answers.length > 0 ? 3 : 2) }, () => ({
      seat: random.pick(SEATS),
      resumes: random.oneIn(2),
    })),
  };
}

function planFault(random, lane, kind) {
  return {
    lane,
    kind,
    seat: random.pick(SEATS),
    server: random.pick(SERVERS),
    goodSave: random.pick(Object.keys(GOOD_SAVES)),
    brokenSave: random.pick(Object.keys(BROKEN_SAVES)),
    lastsMs: random.below(400),
  };
}

/** Steps in the order in which they begin. `calls` counts first attempts; retries come on top. */
export function planCampaign({ calls, seed }) {
  const random = new Random(seed);
  const stories = random.deal(STORIES);
  const lanes = LANES.map(({ every, faults }) => ({
    every,
    due: every / 2,
    kinds: random.deal(Object.entries(faults).map(([kind, { weight }]) => [weight, kind])),
  }));
  const steps = [];
  for (let planned = 0; planned < calls; ) {
    const story = planStory(random, `s${steps.length}`, stories.next().value);
    story.seats = story.seats.slice(0, calls - planned);
    planned += story.seats.length;
    steps.push({ story });
    for (const [index, lane] of lanes.entries()) {
      if (planned < lane.due) continue;
      lane.due += lane.every;
      steps.push({ fault: planFault(random, index, lane.kinds.next().value) });
    }
  }
  return steps;
}
