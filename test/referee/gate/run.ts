// tsx test/referee/gate/run.ts [--steps N] [--seed TEXT] [--store sqlite|postgres] [--dist FOLDER]
//   --hooks SHARE, --saves SHARE   the share of games that call through the hook, and that save the config
//   --faults N                     stop after so many disagreements
//   --game N                       begin with this game, as a disagreement names it
//   --patience SECONDS             how long to wait for what the model expects
//   --shorten                      leave out every step that a disagreement does not need
//   --ignore PART,…                do not compare these parts, such as wording or history
//   --flaw NAME                    play against one of the models in flaws.ts
import path from 'node:path';
import { parseArgs } from 'node:util';
import pg from 'pg';
import { Random } from '../../faults/random.mjs';
import { startPostgres } from '../../support/postgres.js';
import { FLAWS } from './flaws.js';
import { Disagreement, Game } from './game.js';
import { Model, type Rules } from './model.js';
import { type Step, someRules, someStep } from './steps.js';
import { World } from './world.js';

/** A game ends before History has a second page, so that all of it is compared after every step. */
const MAX_ROWS = 48;
const MAX_STEPS = 300;
const LAST_STEPS = 25;

const option = (value: string) => ({ type: 'string', default: value }) as const;
const { values } = parseArgs({
  options: {
    steps: option('100000'),
    seed: option('1'),
    store: option('sqlite'),
    dist: option(path.join(import.meta.dirname, '../../../dist')),
    hooks: option('0.01'),
    saves: option('0.02'),
    faults: option('1'),
    patience: option('15'),
    game: option('0'),
    ignore: option(''),
    flaw: { type: 'string' },
    shorten: { type: 'boolean' },
  },
});
if (!['sqlite', 'postgres'].includes(values.store)) throw new Error('--store is sqlite or postgres.');
const Reference = values.flaw ? FLAWS[values.flaw] : Model;
const cluster = values.store === 'postgres' ? await startPostgres() : undefined;
const database = await cluster?.newDatabase();

async function emptyDatabase() {
  const client = new pg.Client(database);
  await client.connect();
  await client.query('drop schema public cascade; create schema public').finally(() => client.end());
}

/** Plays in a new world, until the steps end or the two disagree. */
async function play(
  rules: Rules,
  stepsFor: (game: Game) => Iterable<Step>,
  patienceMs = Number(values.patience) * 1000,
) {
  if (database) await emptyDatabase();
  const world = new World(path.resolve(values.dist), database);
  const game = new Game(new Reference(rules), world, { patienceMs, ignore: values.ignore.split(',') });
  const steps: Step[] = [];
  try {
    await world.open(rules);
    for (const step of stepsFor(game)) {
      steps.push(step);
      if (!(await game.play(step))) steps.pop();
    }
    return { steps, told: game.told };
  } catch (error) {
    if (error instanceof Disagreement) return { steps, told: game.told, fault: error };
    throw error;
  } finally {
    await world.close();
  }
}

async function shortened(rules: Rules, failed: Awaited<ReturnType<typeof play>>) {
  let best = failed;
  for (let size = best.steps.length >> 1; size >= 1; size >>= 1) {
    for (let at = best.steps.length - 1 - size; at > -size; at -= size) {
      const fewer = best.steps.filter((_, index) => index < at || index >= at + size);
      const tried = await play(rules, () => fewer, 1500);
      if (tried.fault?.part === failed.fault?.part) best = tried;
      at = Math.min(at, best.steps.length - 1);
    }
  }
  return best;
}

/** Spreads a share evenly over the games, so that a short run has its part too. */
const isAmong = (game: number, share: string) =>
  Math.floor((game + 1) * Number(share)) > Math.floor(game * Number(share));

const report = { steps: 0, games: 0, faults: 0, seconds: 0, played: {} as Record<string, number> };
const began = Date.now();
// A run that is stopped ends its game first, so that it still reports, and leaves no database behind.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => Object.assign(values, { steps: '0' }));
try {
  for (
    let number = Number(values.game);
    report.steps < Number(values.steps) && report.faults < Number(values.faults);
    number++
  ) {
    const random = new Random(`${values.seed} ${number}`);
    const rules = someRules(random);
    const mix = { hooks: isAmong(number, values.hooks), saves: isAmong(number, values.saves) };
    const most = Math.min(MAX_STEPS, Number(values.steps) - report.steps);
    const result = await play(rules, function* ({ model, told }) {
      while (told.length < most && model.history.length < MAX_ROWS) yield someStep(random, model, mix);
    });
    report.games++;
    report.steps += result.told.length;
    for (const line of result.told)
      for (const kind of [line.split(' ')[0], ...(line.match(/(?<=\()hook|held$/g) ?? [])])
        report.played[kind] = (report.played[kind] ?? 0) + 1;
    if (!result.fault) continue;
    report.faults++;
    const { told, fault } = values.shorten ? await shortened(rules, result) : result;
    console.log(`Game ${number} began with ${JSON.stringify(rules)}. Its last steps, of ${told.length}:`);
    console.log(`  ${told.slice(-LAST_STEPS).join('\n  ')}\nThey disagree on ${fault?.message}\n`);
  }
} finally {
  await cluster?.remove();
}
console.log(JSON.stringify({ ...report, seconds: Math.round((Date.now() - began) / 1000) }));
process.exitCode = report.faults > 0 ? 1 : 0;
