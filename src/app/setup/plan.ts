import { existsSync } from 'node:fs';
import path from 'node:path';
import { UsageError, UserError } from '../../base/errors.js';
import { readText } from '../../base/json/jsonc.js';
import { didYouMean } from '../../base/text/nearest.js';
import { type ClientFile, existingFiles } from '../../clients/files/clients.js';
import { type ClientEntry, entriesIn, withEntries } from '../../clients/files/document.js';
import { readWrapped } from '../../clients/files/entry.js';
import type { McpClient } from '../../clients/files/mcp-client.js';
import { realPath } from '../../effects/project.js';
import { trackedFiles } from '../../effects/tracked.js';
import { restored } from './backups.js';
import type { Launcher } from './launcher.js';
import { plainValueOf, privatePathOf, stateOf, withoutReplaced } from './survey.js';
import { isCopy, mended, obstacleIn, unwrapEntry, wrapEntry } from './wrapping.js';

export interface Choice {
  file?: string;
  only?: string[];
}

/** What is to become of one file. */
export interface Plan extends ClientFile {
  before: string;
  after: string;
  entries: ClientEntry[];
  /** As they are to be. */
  changed: ClientEntry[];
}

export const changesFile = ({ before, after }: Plan) => before !== after;

function unchanged(source: ClientFile, before = readText(source.file)): Plan {
  return { ...source, before, after: before, entries: entriesIn(source, before), changed: [] };
}

const withChanges = (plan: Plan, changed: ClientEntry[]): Plan => ({
  ...plan,
  changed,
  after: withEntries(plan, plan.before, changed),
});

function readFiles(client: McpClient, { file: named, only }: Choice): Plan[] {
  const usual = existingFiles(client);
  const file = named && path.resolve(named);
  const sources = file ? [usual.find((source) => source.file === file) ?? { client, file }] : usual;
  if (sources.length === 0)
    throw new UserError(
      `No config of ${client.title} was found at ${[client.files()[0], ...(client.projectFiles ?? [])].join(' or ')}.`,
      'Name it with --file.',
    );
  const plans = sources.map((source) => unchanged(source));
  const names = plans.flatMap(({ entries }) => entries.map(({ name }) => name));
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown)
    throw new UsageError(
      `${client.title} has no server "${unknown}".`,
      didYouMean(unknown, names) ?? `It has: ${names.join(', ') || 'none'}.`,
    );
  return plans;
}

const chosen = ({ entries }: Plan, { only }: Choice) =>
  entries.filter(({ name }) => only?.includes(name) ?? true);

export function planWrap(client: McpClient, launcher: Launcher, choice: Choice): Plan[] {
  const change = (entry: ClientEntry) => {
    const wrapped = readWrapped(entry.value);
    if (wrapped) return mended(entry, wrapped, launcher);
    return stateOf(entry) === 'unguarded' && !obstacleIn(entry.value) && wrapEntry(client, entry, launcher);
  };
  return withoutReplaced(readFiles(client, choice)).map((plan) =>
    withChanges(
      plan,
      chosen(plan, choice).flatMap((entry) => {
        const value = change(entry);
        return value ? { ...entry, value } : [];
      }),
    ),
  );
}

export function planUnwrap(client: McpClient, choice: Choice): Plan[] {
  return readFiles(client, choice).map((plan) => {
    const steps = chosen(plan, choice).flatMap((entry) => {
      const line = readWrapped(entry.value);
      if (!line) return [];
      const value = isCopy(entry.value) ? undefined : unwrapEntry(entry.value, line);
      return { wrapped: entry, plain: { path: entry.path, value } };
    });
    return { ...plan, after: restored(plan, plan.before, steps) };
  });
}

/** Whether the plan would put this machine's paths into a project's file that git hands to others. */
export function leaksPaths({ client, file, changed }: Plan): boolean {
  if (changed.length === 0 || client.files().includes(file)) return false;
  const real = realPath(file);
  return trackedFiles(path.dirname(real)).has(real);
}

export const leftUnguarded = ({ entries, changed }: Plan) =>
  entries.filter(
    (entry) =>
      stateOf(entry) !== 'guarded' &&
      !readWrapped(entry.value) &&
      !changed.some(({ path: at }) => at === entry.path),
  );

const untouched = (plan: Plan): Plan => ({ ...plan, after: plan.before, changed: [] });

export const leftAlone = (plans: Plan[], shared: Plan[]) =>
  plans.map((plan) => (shared.includes(plan) ? untouched(plan) : plan));

/** Leaves the shared files as they are, and puts wrapped copies of their entries into the user's own. */
export function keptPrivate(client: McpClient, plans: Plan[], shared: Plan[], launcher: Launcher): Plan[] {
  const [file = ''] = client.files();
  const own =
    plans.find((plan) => plan.file === file) ??
    unchanged({ client, file }, existsSync(file) ? readText(file) : '{}\n');
  const isCopied = (plan: Plan, { path: at }: ClientEntry) => plan.changed.some((entry) => entry.path === at);
  const copies = shared.flatMap((plan) =>
    plan.entries
      .filter((entry) => isCopied(plan, entry))
      .map((entry) => ({
        ...entry,
        path: privatePathOf(plan, entry.name) ?? [],
        value: wrapEntry(client, { ...entry, value: plainValueOf(entry) }, launcher, { isCopy: true }),
      })),
  );
  const others = plans
    .filter((plan) => plan !== own)
    .map((plan) =>
      shared.includes(plan)
        ? { ...untouched(plan), entries: plan.entries.filter((entry) => !isCopied(plan, entry)) }
        : plan,
    );
  return [withChanges(own, [...own.changed, ...copies]), ...others];
}
