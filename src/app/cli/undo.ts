import path from 'node:path';
import type { Change } from '../../approval/stages/undo/change.js';
import { callsSince, conversationOf, projectsIn } from '../../approval/stages/undo/choice.js';
import { isIncomplete } from '../../approval/stages/undo/notes.js';
import { isBlocked, type Plan, planUndo, type Wish } from '../../approval/stages/undo/plan.js';
import { undoAsShown } from '../../approval/stages/undo/restore.js';
import { Shelf } from '../../approval/stages/undo/shelf.js';
import { Timeline } from '../../approval/stages/undo/timeline.js';
import type { Files } from '../../approval/summary.js';
import { UsageError, UserError } from '../../base/errors.js';
import { expandHome } from '../../base/system/home.js';
import { plural } from '../../base/text/visible.js';
import { changeIdOf } from '../../call/call.js';
import { LIMITS } from '../../effects/footprint/limits.js';
import { destinationOf, isWithin, projectAt, realPath } from '../../effects/project.js';
import { AT_THE_TERMINAL } from '../../inbox/requests/answers.js';
import { type CommonOptions, parseTime, withStore } from './context.js';
import { isInteractive, localTime, print, printJson, printTable } from './output.js';
import { chooseFiles, printSteps, remarkOn } from './undo-plan.js';

interface UndoOptions extends CommonOptions {
  since?: string;
  conversation?: boolean;
  project?: string;
  except?: string[];
  rest?: boolean;
  dryRun?: boolean;
  force?: boolean;
  yes?: boolean;
}

function list(timeline: Timeline, { json }: UndoOptions): void {
  const rows = timeline.changes.flatMap((change) => {
    const { id, caller, server, tool, conversation, undoes, after, isUnfinished } = change;
    const files = Object.keys(timeline.netOf([change]).after);
    const time = new Date(change.time).toISOString();
    const ended = Boolean(after) && !isUnfinished;
    return files.length > 0 ? { id, files, time, caller, server, tool, conversation, undoes, ended } : [];
  });
  if (json) printJson(rows);
  else if (rows.length === 0) print('There is nothing to undo.');
  else
    printTable([
      ['ID', 'TIME', 'BY', 'TOOL', 'FILES'],
      ...rows.map(({ id, time, caller, server, tool, files: [first, ...rest], ended, undoes }) => [
        id,
        localTime(time),
        caller,
        `${server ? `${server}/` : ''}${tool}${ended ? '' : undoes ? ' (cut short)' : ' (no end seen)'}`,
        `${first}${rest.length > 0 ? ` and ${rest.length} more` : ''}`,
      ]),
    ]);
}

function projectIn(folder: string): string {
  const real = realPath(path.resolve(expandHome(folder)));
  return realPath(projectAt(real, true)?.main ?? real);
}

const wishFor = (changes: Change[], project?: string): Wish => ({
  ids: changes.map(({ id }) => id),
  project,
});

function named(id: string, timeline: Timeline, { conversation, project }: UndoOptions): Wish {
  const change = timeline.find(id) ?? timeline.find(changeIdOf(id));
  if (!change)
    throw new UserError(
      `Nothing is kept under the id ${id}. Copies are kept for ${LIMITS.days} days at most.`,
      '"undo" lists what can be undone.',
    );
  const chosen = project && projectIn(project);
  if (conversation) {
    const own = projectsIn([change], timeline);
    const home = own.length > 0 && !own.includes(change.project ?? '') ? own[0] : change.project;
    const calls = conversationOf(change, timeline);
    return wishFor(calls, chosen ?? home ?? projectsIn(calls, timeline)[0]);
  }
  if (timeline.standingOf(change.id) === 'undone')
    throw new UserError(
      `${id} is undone already.`,
      `"undo ${timeline.lastUndoOf(change.id)?.id}" brings it back.`,
    );
  return wishFor([change], chosen);
}

/** The calls of one project: the one that is named, or that this command runs in, or the only one. */
function recent(time: number, timeline: Timeline, { project }: UndoOptions): Wish {
  const calls = callsSince(time, timeline).filter(({ id }) => timeline.standingOf(id) !== 'undone');
  if (project) return wishFor(calls, projectIn(project));
  const projects = projectsIn(calls, timeline);
  const here =
    projects.find((one) => one === projectIn('.')) ?? projects.find((one) => isWithin(one, realPath('.')));
  if (!here && projects.length > 1)
    throw new UserError(
      `Nothing was undone, as those calls changed ${projects.length} projects: ${projects.join(', ')}.`,
      'Run this in one of them, or name it with --project.',
    );
  return wishFor(calls, here ?? projects[0]);
}

function refusalOf({ left }: Plan): UserError {
  const later = left.find((one) => one.later)?.later;
  const ways = [
    '--rest undoes the other files',
    later && `"undo ${later}" takes back the later call first`,
    left.some(({ reason }) => reason === 'unsure') &&
      '--force also puts back those that may hold other work, and keeps a copy of them',
  ];
  return new UserError(
    'Nothing was undone, as some files have to stay.',
    `${ways.filter(Boolean).join('; ')}.`,
  );
}

const undoneIn = ({ undid }: Plan) => Object.entries(undid).map(([id, files]) => ({ id, files }));

async function preview(plan: Plan, wish: Wish, files: Files, { json, rest }: UndoOptions): Promise<void> {
  const forced = await planUndo({ ...wish, force: true }, files.timeline, files.shelf);
  if (json) printJson(undoneIn(forced));
  else if (Object.keys(forced.after).length === 0) print('No file would change.');
  else await printSteps(forced, files, true);
  remarkOn(plan, wish, files);
  if (isBlocked(forced) && !rest) throw refusalOf(plan);
  if (isIncomplete(plan, wish)) process.exitCode = 1;
}

/** Shows the plan and carries it out. Resolves to the plan, if it was carried out. */
async function carryOut(asked: Wish, files: Files, options: UndoOptions): Promise<Plan | undefined> {
  const { timeline, shelf } = files;
  let [wish, plan] = [asked, await planUndo(asked, timeline, shelf)];
  if (options.dryRun) return void (await preview(plan, wish, files, options));
  const hasChoice = Object.keys(plan.after).length > 0 || plan.left.some(({ reason }) => reason === 'unsure');
  const asks = isInteractive() && !options.yes && !options.json && hasChoice;
  if (asks) {
    remarkOn(plan, wish, files);
    wish = await chooseFiles(plan, wish);
    plan = await planUndo(wish, timeline, shelf);
  }
  if (!options.json) await printSteps(plan, files);
  remarkOn(plan, wish, files);
  if (isBlocked(plan) && !asks && !options.rest) throw refusalOf(plan);
  if (isIncomplete(plan, wish)) process.exitCode = 1;
  const isIdle = Object.keys(plan.after).length === 0 && !plan.finishes;
  if (isIdle) {
    if (plan.left.length > 0) throw new UserError('Nothing was undone, as every file has to stay.');
    if (Object.keys(plan.undid).length === 0)
      return void (options.json || print('There is nothing to undo.'));
  }
  const id = await withStore(options, (store) =>
    undoAsShown(wish, plan.stamp, { shelf, store, by: AT_THE_TERMINAL.by }),
  );
  const what = plan.changes.every(({ undoes }) => undoes)
    ? 'an undo'
    : plural(Object.keys(plan.undid).length, 'call');
  if (!options.json)
    print(
      isIdle
        ? `The files are already as they were before ${what}.`
        : `Undid ${what}. "undo ${id}" takes this back.`,
    );
  return plan;
}

export async function undo(id: string | undefined, options: UndoOptions): Promise<void> {
  const since = parseTime(options.since, '--since');
  if (id !== undefined && since !== undefined) throw new UsageError('Give an id or --since, not both.');
  if (id === undefined && options.conversation)
    throw new UsageError('--conversation needs the id of one of its calls.');
  const shelf = new Shelf();
  await shelf.prune();
  const timeline = await Timeline.read(shelf);
  if (id === undefined && since === undefined) return list(timeline, options);
  const except = options.except?.map((file) => {
    const whole = path.resolve(expandHome(file));
    return path.join(destinationOf(path.dirname(whole)), path.basename(whole));
  });
  const chosen = id === undefined ? recent(Number(since), timeline, options) : named(id, timeline, options);
  const wish = { ...chosen, except, force: options.force };
  const first = await carryOut(wish, { shelf, timeline }, options);
  // More may have been asked for than the undo that was cut short had in hand.
  const hasMore = wish.ids.some(
    (one) => first?.finishes && one !== first.finishes.id && !(one in first.undid),
  );
  const second = hasMore && (await carryOut(wish, { shelf, timeline: await Timeline.read(shelf) }, options));
  if (options.json && !options.dryRun)
    printJson([first, second].flatMap((plan) => (plan ? undoneIn(plan) : [])));
}
