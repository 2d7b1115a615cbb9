import { rmSync } from 'node:fs';
import { answerDialog } from './answers.mjs';
import { checkAll, missingIn } from './checks.mjs';
import { endDaemon } from './daemon-faults.mjs';
import { Inbox } from './inbox.mjs';
import { lanesFor } from './lanes.mjs';
import { Ledger } from './ledger.mjs';
import { NtfyStandIn } from './ntfy-stand-in.mjs';
import { OPENING, planCampaign } from './plan.mjs';
import { Proxies } from './proxies.mjs';
import { postgresStore } from './stores/postgres.mjs';
import { sqliteStore } from './stores/sqlite.mjs';
import { playStory } from './story.mjs';
import { freePort, Hang } from './support.mjs';
import { Workspace } from './workspace.mjs';

export const STORES = { sqlite: sqliteStore, postgres: postgresStore };

const STORIES_AT_ONCE = 48;
const MAX_EXTRA_OPENINGS = 2;

/** What every part of the campaign is handed. */
function createWorld(parts) {
  const ledger = new Ledger();
  const world = {
    ...parts,
    ledger,
    /** The stories under way, by name. */
    playing: new Map(),
    tasks: new Set(),
    onTaskEnd() {},
    /** Work that must end before the checks. Its failure becomes a violation. */
    guard(work) {
      const task = work
        .catch((error) =>
          error instanceof Hang
            ? ledger.violate('hang', error.message)
            : ledger.violate('error', error.stack),
        )
        .finally(() => {
          world.tasks.delete(task);
          world.onTaskEnd();
        });
      world.tasks.add(task);
      return task;
    },
  };
  world.inbox = new Inbox(world);
  world.proxies = new Proxies(world, (params, era) => answerDialog(world, params, era));
  return world;
}

async function perform(world, act) {
  const [, run] = act.lane.acts[act.kind];
  await run(world, act);
  world.ledger[act.lane.tally].add(act.kind);
}

async function play(world, steps) {
  const underWay = new Map();
  for await (const { story, act } of steps) {
    // After one hang, each further call might take as long.
    if (world.ledger.violations.length > 0) return;
    if (story) world.guard(playStory(world, story));
    else {
      // The calls wait too, or on a slow machine they would be over before their faults.
      await underWay.get(act.lane);
      underWay.set(act.lane, world.guard(perform(world, act)));
    }
    while (world.tasks.size >= STORIES_AT_ONCE)
      await new Promise((resolve) => {
        world.onTaskEnd = resolve;
      });
  }
}

/** Faults can strike every story of a rare kind. Another opening is then played, until that kind has happened too. */
async function* stepsOf(world, { calls, seed }) {
  yield* planCampaign({ calls, seed }, world.lanes);
  for (let extra = 1; ; extra++) {
    while (world.tasks.size > 0) await Promise.all(world.tasks);
    if (extra > MAX_EXTRA_OPENINGS || missingIn(world).length === 0) return;
    const opening = { calls: OPENING, seed: seed + extra, firstStep: 2 * calls * extra };
    yield* planCampaign(opening, world.lanes);
  }
}

export async function runCampaign(options) {
  const started = performance.now();
  const workspace = new Workspace();
  const store = await STORES[options.store](workspace.folder);
  const ntfy = await new NtfyStandIn().start();
  workspace.configure({ inboxPort: await freePort(), store: store.location, ntfyUrl: ntfy.url });
  const world = createWorld({ workspace, store, ntfy, lanes: lanesFor(options.store) });
  const { ledger, proxies, tasks } = world;
  await world.guard(proxies.startAll());
  await play(world, stepsOf(world, options));
  while (tasks.size > 0) await Promise.all(tasks);
  await proxies.stopAll();
  await world.guard(endDaemon(world));
  const runs = await checkAll(world);
  await world.guard(store.close());
  const { violations } = ledger;
  if (violations.length === 0) rmSync(workspace.folder, { recursive: true });
  return { ledger, runs, violations, folder: workspace.folder, ms: performance.now() - started };
}
