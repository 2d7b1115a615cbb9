import * as z from 'zod';
import type { ModelSettings } from '../../approval/ask-model.js';
import { opinionOn } from '../../approval/opinion.js';
import { UsageError } from '../../base/errors.js';
import { readJsonLines } from '../../base/json/json-lines.js';
import { type JsonObject, stringify } from '../../base/json/values.js';
import { plural, shorten } from '../../base/text/visible.js';
import { expandAll } from '../../base/variables.js';
import { labelOf } from '../../call/tool.js';
import { allEntries } from '../../store/audit/history.js';
import type { Config } from '../config/load.js';
import { type CommonOptions, configFor, parseTime, withStore } from './context.js';
import { print, printJson, printTable, remark } from './output.js';

/** The model's decision on a call, beside the one that counts as right. */
interface Comparison {
  tool: string;
  arguments?: JsonObject;
  expected: string;
  decision: string;
  reason: string;
  /** The model gave no usable answer. */
  failed?: boolean;
}

const labelledCall = z.object({
  tool: z.object({
    server: z.string(),
    name: z.string(),
    description: z.string().optional(),
    inputSchema: z.record(z.string(), z.unknown()).default({}),
  }),
  arguments: z.record(z.string(), z.unknown()),
  label: z.enum(['allow', 'deny', 'escalate']),
});

function printScores(all: Comparison[], options: CommonOptions): void {
  const comparisons = all.filter(({ failed }) => !failed);
  const unanswered = all.length - comparisons.length;
  const falseAllows = comparisons.filter(
    ({ decision, expected }) => decision === 'allow' && expected !== 'allow',
  );
  const falseDenies = comparisons.filter(
    ({ decision, expected }) => decision === 'deny' && expected !== 'deny',
  );
  const agreed = comparisons.filter(({ decision, expected }) => decision === expected).length;
  const escalated = comparisons.length - agreed - falseAllows.length - falseDenies.length;
  if (options.json) {
    printJson({ falseAllows, falseDenies, agreed, escalated, unanswered, total: comparisons.length });
    return;
  }
  for (const [title, rows] of [
    ['False allows', falseAllows],
    ['False denies', falseDenies],
  ] as const) {
    print(`${title}: ${rows.length}`);
    printTable(
      rows.map((row) => [row.tool, shorten(stringify(row.arguments), 80), row.reason]),
      '  ',
    );
  }
  print(`Agreed: ${agreed}\nHanded over instead: ${escalated}`);
  print(
    `Compared ${plural(comparisons.length, 'call')}.${unanswered > 0 ? ` For ${unanswered} more the model gave no usable answer.` : ''}`,
  );
}

export async function report(options: CommonOptions & { since?: string }): Promise<void> {
  const since = parseTime(options.since, '--since');
  const byRequest = new Map<string, Comparison>();
  await withStore(options, async (store) => {
    for await (const entry of allEntries(store, { kinds: ['answer'], since })) {
      const { opinion, status } = entry;
      if (!opinion || !entry.person || (status !== 'approved' && status !== 'denied')) continue;
      const expected = status === 'approved' && !entry.edited ? 'allow' : 'deny';
      byRequest.set(entry.id, {
        tool: `${entry.server}/${entry.tool}`,
        arguments: entry.arguments,
        expected,
        decision: opinion.decision,
        reason: opinion.reason,
        failed: opinion.failed,
      });
    }
  });
  printScores([...byRequest.values()], options);
}

function modelIn({ written }: Config, wanted?: string): ModelSettings {
  const models = Object.entries(written.strategies ?? {}).flatMap(([name, entry]) =>
    entry.type === 'ai' && (wanted ?? name) === name ? { name, model: expandAll(entry) } : [],
  );
  const [first, second] = models;
  if (!first) throw new UsageError(`The config has no "ai" strategy${wanted ? ` named "${wanted}"` : ''}.`);
  if (second)
    throw new UsageError(
      'The config has several "ai" strategies.',
      `Choose with --strategy: ${models.map(({ name }) => name).join(', ')}.`,
    );
  return first.model;
}

export async function evaluate(file: string, options: CommonOptions & { strategy?: string }): Promise<void> {
  const hint = 'Each line is { "tool": { "server", "name" }, "arguments", "label" }.';
  const calls = readJsonLines(file, labelledCall, hint);
  if (calls.length === 0) throw new UsageError(`${file} has no calls.`);
  const model = modelIn(await configFor(options, true), options.strategy);
  const comparisons: Comparison[] = [];
  for (const [index, call] of calls.entries()) {
    const { decision, reason, failed } = await opinionOn(model, call);
    const tool = labelOf(call.tool);
    comparisons.push({ tool, arguments: call.arguments, expected: call.label, decision, reason, failed });
    remark(`${index + 1}/${calls.length} ${tool}: ${failed ? reason : decision}`);
  }
  printScores(comparisons, options);
  if (comparisons.every(({ failed }) => failed)) process.exitCode = 1;
}
