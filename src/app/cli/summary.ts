import path from 'node:path';
import { isFolder } from '../../approval/stages/undo/entry.js';
import { Shelf } from '../../approval/stages/undo/shelf.js';
import { changesOf, filesFor, type ListName, type Summary, summarize } from '../../approval/summary.js';
import { UserError } from '../../base/errors.js';
import { plural, shorten, visibleLine } from '../../base/text/visible.js';
import { isWithin } from '../../effects/project.js';
import type { CallRow } from '../../store/audit/calls/rows.js';
import { STATES } from '../../store/audit/calls/states.js';
import { findTalk, latestTalks, type Talk } from '../../store/audit/calls/talks.js';
import type { Store } from '../../store/store.js';
import { EXPIRED, glimpseOf, LIST_TITLES, whatCameOf } from '../../web/history-words.js';
import { type CommonOptions, withStore } from './context.js';
import { localTime, paint, print, printDiff, printJson } from './output.js';

async function talkFor(store: Store, id?: string): Promise<Talk> {
  const { talks } = await latestTalks(store, 5);
  const talk = id
    ? await findTalk(store, id)
    : talks.find(({ calls }) => calls.some(({ came_to }) => came_to !== 'undo'));
  if (talk) return talk;
  if (talks.length === 0) throw new UserError('The record has no calls yet.');
  const latest = talks.map((one) => `${one.id} (${one.caller})`).join(', ');
  const problem = id ? `The record has no conversation "${id}".` : 'Name the conversation to sum up.';
  throw new UserError(problem, `The latest are ${latest}.`);
}

function callInJson({ id, time, server, tool, summary, state, fields, decision, noUndo, failure }: CallRow) {
  const values = Object.fromEntries(fields.map(({ name, text }) => [name, text]));
  return { id, time, server, tool, summary, arguments: values, state, decision, noUndo, failure };
}

function lineOf(row: CallRow, list: ListName): string {
  const why = {
    sent: row.state === 'ran' ? '' : STATES[row.state].words,
    refused: row.decision,
    failed: row.failure,
    lasting: row.noUndo,
  }[list];
  const call = `${row.server}/${row.tool} ${shorten(glimpseOf(row.fields), 100)}`;
  return [list !== 'refused' && list !== 'failed' && row.summary, call, why]
    .flatMap((text) => (text ? visibleLine(text) : []))
    .join('\n    ');
}

function printSection(title: string, lines: string[]): void {
  if (lines.length > 0) print(`\n${paint('bold', title)}`);
  for (const line of lines) print(`  ${line}`);
}

function printSummary(summary: Summary, hasDiffs: boolean): void {
  const { caller, project, conversation, from, to, counts, files = [], packages = [], alerts = [] } = summary;
  const near = (file: string) => (project && isWithin(project, file) ? path.relative(project, file) : file);
  print(paint('bold', visibleLine(`${caller}${project ? ` in ${project}` : ''}`)));
  print(visibleLine(`Conversation ${conversation}, from ${localTime(from)} to ${localTime(to)}`));
  print(`${plural(counts.calls, 'call')}: ${whatCameOf(summary).join(', ')}.`);
  printSection(
    'Take note',
    [...alerts, ...(summary.notes ?? []), ...(summary.hasExpired ? [EXPIRED] : [])].map(visibleLine),
  );
  if (files.length > 0) print(`\n${paint('bold', 'Files')}`);
  for (const { fate, path: file, from, files: held, note, diff } of files) {
    const more = [held && plural(held, 'file'), hasDiffs && note].filter(Boolean).join('. ');
    print(
      visibleLine(
        `  ${fate.padEnd(7)} ${from ? `${near(from)} to ` : ''}${near(file)}${more && ` (${more})`}`,
      ),
    );
    if (hasDiffs && diff) printDiff(diff);
  }
  printSection('Packages added', packages.map(visibleLine));
  for (const [list, title] of Object.entries(LIST_TITLES) as [ListName, string][])
    printSection(
      title,
      summary[list].toReversed().map((row) => lineOf(row, list)),
    );
}

export function summary(id: string | undefined, options: CommonOptions & { diff?: boolean }): Promise<void> {
  return withStore(options, async (store) => {
    const talk = await talkFor(store, id);
    const kept = await filesFor(talk, new Shelf());
    const told = await summarize(store, talk, kept, {
      calls: Infinity,
      files: Infinity,
      diffs: options.diff ? Infinity : 1,
    });
    const changes = changesOf(talk, kept.timeline);
    const { before, after } = kept.timeline.netOf(changes);
    if (!options.json) {
      printSummary(told, options.diff === true);
      const last = changes.find((change) => kept.timeline.stepsOf([change]).size > 0);
      if (last) print(`\n"undo ${last.id} --conversation" shows how the files would be put back.`);
      return;
    }
    const files = Object.keys(after)
      .sort()
      .flatMap((file) => {
        const [was, is] = [before[file], after[file]].map((entry) => entry && !isFolder(entry));
        return was || is ? { path: file, change: !was ? 'created' : is ? 'changed' : 'deleted' } : [];
      });
    const { conversation, project = null, packages, sent, refused, failed, lasting } = told;
    const calls = (rows: CallRow[]) => rows.toSorted((a, b) => a.seq - b.seq).map(callInJson);
    printJson({
      ...{ conversation, project, files, packages, sent: calls(sent), refused: calls(refused) },
      ...{ failed: calls(failed), notUndoable: calls([...sent, ...lasting]) },
    });
  });
}
