import { conversationOf, standingCalls, statesOf, undoneBy } from '../../approval/stages/undo/changes.js';
import { planUndo } from '../../approval/stages/undo/plan.js';
import { undoChanges } from '../../approval/stages/undo/restore.js';
import { type Change, changeIdOf, Shelf } from '../../approval/stages/undo/shelf.js';
import { viewsOf } from '../../approval/stages/undo/views.js';
import { UsageError, UserError } from '../../base/errors.js';
import { plural, visibleLine } from '../../base/text/visible.js';
import { AT_THE_TERMINAL } from '../../inbox/requests/answers.js';
import { type CommonOptions, parseTime, withStore } from './context.js';
import { localTime, print, printDiff, printJson, printTable, remark } from './output.js';

interface UndoOptions extends CommonOptions {
  since?: string;
  conversation?: boolean;
  dryRun?: boolean;
  force?: boolean;
}

async function list(all: Change[], shelf: Shelf, { json }: UndoOptions): Promise<void> {
  const undone = undoneBy(all);
  const rows = [];
  for (const change of all.filter(({ id }) => !undone.has(id))) {
    const { id, caller, server, tool, conversation, undoes, after } = change;
    const files = Object.keys((await statesOf(change, shelf))?.before ?? {});
    const time = new Date(change.time).toISOString();
    if (files.length > 0)
      rows.push({ id, files, time, caller, server, tool, conversation, undoes, ended: Boolean(after) });
  }
  if (json) return printJson(rows);
  if (rows.length === 0) return print('There is nothing to undo.');
  printTable([
    ['ID', 'TIME', 'BY', 'TOOL', 'FILES'],
    ...rows.map(({ id, time, caller, server, tool, files: [first, ...rest], ended }) => [
      id,
      localTime(time),
      caller,
      `${server ? `${server}/` : ''}${tool}${ended ? '' : ' (no end seen)'}`,
      `${first}${rest.length > 0 ? ` and ${rest.length} more` : ''}`,
    ]),
  ]);
}

function named(id: string, all: Change[], { conversation }: UndoOptions): Change[] {
  const change = all.find((it) => it.id === id || it.id === changeIdOf(id));
  if (!change) throw new UserError(`Nothing is kept under the id ${id}.`, '"undo" lists what can be undone.');
  if (conversation) return conversationOf(change, all);
  const undo = undoneBy(all).get(change.id);
  if (undo) throw new UserError(`${id} is undone already.`, `"undo ${undo}" brings it back.`);
  return [change];
}

async function preview(changes: Change[], shelf: Shelf, { json }: UndoOptions): Promise<void> {
  const plan = await planUndo(changes, shelf, true);
  if (json) return printJson(plan.undone);
  for (const { fate, path, note, diff } of await viewsOf(
    plan,
    shelf,
    changes.some(({ touchesSecret }) => touchesSecret),
  )) {
    print(visibleLine(`Would be ${fate.toLowerCase()}: ${path}${note ? ` (${note})` : ''}`));
    if (diff) printDiff(diff);
  }
}

export async function undo(id: string | undefined, options: UndoOptions): Promise<void> {
  const since = parseTime(options.since, '--since');
  if (id !== undefined && since !== undefined) throw new UsageError('Give an id or --since, not both.');
  if (id === undefined && options.conversation)
    throw new UsageError('--conversation needs the id of one of its calls.');
  const shelf = new Shelf();
  await shelf.prune();
  const all = await shelf.changes();
  if (id === undefined && since === undefined) return list(all, shelf, options);
  const changes =
    id === undefined
      ? standingCalls(all).filter(({ time }) => time >= Number(since))
      : named(id, all, options);
  if (changes.length === 0) return list([], shelf, options);
  if (options.dryRun) return preview(changes, shelf, options);

  const done = await withStore(options, (store) =>
    undoChanges(changes, { shelf, store, by: AT_THE_TERMINAL.by, force: options.force }),
  );
  for (const gap of new Set(changes.flatMap(({ gaps }) => gaps))) remark(`Not undone: ${gap}.`);
  if (options.json) return printJson(done.undone);
  const files = Object.keys(done.after);
  for (const file of files) print(visibleLine(`${done.after[file] ? 'Restored' : 'Removed'} ${file}`));
  print(
    `Undid ${plural(changes.length, 'change')}. "undo ${done.id}" brings ${changes.length === 1 ? 'it' : 'them'} back.`,
  );
}
