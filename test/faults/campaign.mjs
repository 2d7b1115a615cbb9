import { rmSync } from 'node:fs';
import { answerDialog } from './answers.mjs';
import { checkAll } from './checks.mjs';
import { LANES } from './faults.mjs';
import { Inbox } from './inbox.mjs';
import { Ledger } from './ledger.mjs';
import { planCampaign } from './plan.mjs';
import { Proxies } from './proxies.mjs';
import { playStory } from './story.mjs';
import { freePort, Hang } from './support.mjs';
import { Workspace } from './workspace.mjs';

const STORIES_AT_ONCE = 32;

/** What every part of the campaign is handed. */
function createWorld(workspace) {
  const ledger = new Ledger();
  const world = {
    workspace,
    ledger,
    inbox: new Inbox(workspace),
    /** The stories under way, by name. */
    playing: new Map(),
    tasks: new Set(),
    /** Work that must end before the checks. Its failure becomes a violation. */
    guard(work) {
      const task = work
        .catch((error) =>
          error instanceof Hang
            ? ledger.violate('hang', error.message)
            : ledger.violate('error', error.stack),
        )
        .finally(() => world.tasks.delete(task));
      world.tasks.add(task);
      return task;
    },
  };
  world.proxies = new Proxies(world, (params, era) => answerDialog(world, params, era));
  return world;
}

async function inflict(world, fault) {
  await LANES[fault.lane].faults[fault.kind].inflict(world, fault);
  world.ledger.faults.add(fault.kind);
}

async function play(world, steps) {
  const lanes = [];
  for (const { story, fault } of steps) {
    // After one hang, each further call might take as long.
    if (world.ledger.violations.length > 0) return;
    if (story) world.guard(playStory(world, story));
    else {
      // The calls wait too, or on a slow machine they would be over before their faults.
      await lanes[fault.lane];
      lanes[fault.lane] = world.guard(inflict(world, fault));
    }
    while (world.tasks.size >= STORIES_AT_ONCE) await Promise.race(world.tasks);
  }
}

export async function runCampaign(options) {
  const started = performance.now();
  const world = createWorld(new Workspace(await freePort()));
  const { workspace, ledger, proxies, tasks } = world;
  await world.guard(proxies.startAll());
  await play(world, planCampaign(options));
  while (tasks.size > 0) await Promise.all(tasks);
  await proxies.stopAll();
  const runs = await checkAll(world);
  const { violations } = ledger;
  if (violations.length === 0) rmSync(workspace.folder, { recursive: true });
  return { ledger, runs, violations, folder: workspace.folder, ms: performance.now() - started };
}
