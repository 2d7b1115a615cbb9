import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { diffOf } from '../card/card.js';
import { replaceFile } from '../config/edit.js';
import { readText } from '../config/jsonc.js';
import { loadConfig } from '../config/load.js';
import { ensureStateFolder } from '../config/state.js';
import { UsageError, UserError } from '../errors.js';
import type { JsonObject } from '../json/values.js';
import { clientNamed, existingFiles, type McpClient } from '../setup/clients.js';
import { type ClientEntry, entriesIn, withEntries } from '../setup/document.js';
import { launcherFor } from '../setup/launcher.js';
import { specOf, stateOf, surveyClients } from '../setup/survey.js';
import { obstacleIn, readWrapped, relaunch, runsProxy, unwrapEntry, wrapEntry } from '../setup/wrapping.js';
import { didYouMean } from '../text/nearest.js';
import { maskText } from '../text/secrets.js';
import { visibleLine } from '../text/visible.js';
import type { CommonOptions } from './context.js';
import { createConfig, ownConfigFile } from './init.js';
import { isInteractive, paint, print, printDiff, printJson, printTable } from './output.js';

interface WrapOptions extends CommonOptions {
  file?: string;
  only?: string[];
  dryRun?: boolean;
  yes?: boolean;
}

interface Plan {
  file: string;
  before: string;
  after: string;
  entries: ClientEntry[];
  changed: ClientEntry[];
}

function listClients({ json }: WrapOptions): void {
  const found = surveyClients().map(({ client, file, entries, error }) => ({
    client: client.name,
    file,
    error,
    servers: entries.map((entry) => ({ name: entry.name, state: stateOf(entry) })),
  }));
  if (json) printJson(found);
  else if (found.length === 0)
    print('No client\'s config was found. Name one with "wrap CLIENT --file PATH".');
  for (const { client, file, error, servers } of json ? [] : found) {
    print(`${paint('bold', client)}  ${visibleLine(error ?? file)}`);
    printTable(
      servers.map(({ name, state }) => [name, state]),
      '  ',
    );
  }
}

function plan(
  client: McpClient,
  { file: named, only }: WrapOptions,
  change: (entry: ClientEntry) => JsonObject | undefined,
): Plan[] {
  const files = named ? [path.resolve(named)] : existingFiles(client);
  if (files.length === 0)
    throw new UserError(
      `No config of ${client.title} was found at ${client.files().join(' or ')}.`,
      'Name it with --file.',
    );
  const plans = files.map((file) => {
    const before = readText(file);
    const entries = entriesIn(client, before, file);
    const changed = entries.flatMap((entry) => {
      const value = !only || only.includes(entry.name) ? change(entry) : undefined;
      return value ? { ...entry, value } : [];
    });
    return { file, before, entries, changed, after: withEntries(client, before, file, changed) };
  });
  const names = plans.flatMap(({ entries }) => entries.map(({ name }) => name));
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown)
    throw new UsageError(
      `${client.title} has no server "${unknown}".`,
      didYouMean(unknown, names) ?? `It has: ${names.join(', ') || 'none'}.`,
    );
  return plans;
}

/** Values of headers and variables may be secrets of any shape. */
const masked = (diff: string) =>
  maskText(diff).replace(
    /((?:HEADER_\d+|authorization|key|token|secret|password)"?\s*[:=]\s*")(?:[^"\\]|\\.)+/gi,
    '$1[masked]',
  );

/** Shows the change and asks. False when there is nothing to write. */
async function agree(plans: Plan[], { dryRun, yes }: WrapOptions): Promise<boolean> {
  const changes = plans.filter(({ before, after }) => before !== after);
  for (const { file, before, after } of changes) {
    print(paint('bold', visibleLine(file)));
    printDiff(masked((await diffOf(before.replace(/^\uFEFF/, ''), after.replace(/^\uFEFF/, ''))) ?? ''));
  }
  if (changes.length === 0 || dryRun) {
    print(changes.length === 0 ? 'Nothing to change.' : 'This was a dry run: nothing was written.');
    return false;
  }
  if (yes || !isInteractive()) return true;
  const { confirm } = await import('@clack/prompts');
  if ((await confirm({ message: 'Make this change?' })) !== true) throw new UserError('Nothing was changed.');
  return true;
}

async function write(client: McpClient, plans: Plan[]): Promise<void> {
  // In the private state folder and not beside the file, where a repository could pick up its secrets.
  const folder = path.join(ensureStateFolder(), 'backups');
  mkdirSync(folder, { recursive: true });
  for (const [index, { file, before, after }] of plans.entries()) {
    if (before === after) continue;
    if (readText(file) !== before)
      throw new UserError(
        `${file} changed in the meantime, and was left as it is.`,
        `Quit ${client.title} and try again.`,
      );
    const backup = path.join(
      folder,
      `${new Date().toISOString().replace(/[:.]/g, '-')}-${client.name}-${index + 1}-${path.basename(file)}`,
    );
    writeFileSync(backup, before, { mode: 0o600 });
    await replaceFile(file, after);
    print(visibleLine(`Changed ${file}. Its backup is ${backup}`));
  }
  print(`Restart ${client.title} to use it. ${client.afterwards ?? ''}`.trim());
}

function printLeftOvers(client: McpClient, plans: Plan[]): void {
  print('\nStill unguarded:');
  for (const { entries, changed } of plans) {
    for (const entry of entries.filter(
      (one) =>
        stateOf(one) !== 'guarded' &&
        !readWrapped(one.value) &&
        !changed.some(({ path: at }) => at === one.path),
    )) {
      print(
        visibleLine(
          `  - ${entry.name}: ${obstacleIn(entry.name, entry.value) ?? (stateOf(entry) === 'disabled' ? 'it is disabled; wrap again when you enable it' : 'it was not chosen')}`,
        ),
      );
    }
  }
  print(
    `  - ${client.title}'s built-in tools, extensions and connectors, which never pass through the proxy`,
  );
  print(`To be asked once and not twice, ${client.askedTwice}. Undo that if you unwrap.`);
}

export async function wrap(name: string | undefined, options: WrapOptions): Promise<void> {
  if (name === undefined) return listClients(options);
  const client = clientNamed(name);
  const launcher = launcherFor(ownConfigFile(options));
  // A config that stops the start would take every wrapped server down with it.
  if (existsSync(launcher.config)) await loadConfig(launcher.config);
  const plans = plan(client, options, (entry) => {
    const wrapped = readWrapped(entry.value);
    if (wrapped)
      return existsSync(wrapped.node) && existsSync(wrapped.script)
        ? undefined
        : relaunch(entry.value, launcher);
    if (stateOf(entry) === 'disabled' || runsProxy(entry.value) || obstacleIn(entry.name, entry.value))
      return undefined;
    return wrapEntry(client, entry.name, entry.value, launcher);
  });
  if (await agree(plans, options)) {
    const changed = plans.flatMap((one) => one.changed);
    if (!existsSync(launcher.config))
      await createConfig(
        launcher.config,
        changed.map((entry) => specOf(entry)),
        isInteractive() && !options.yes,
      );
    await write(client, plans);
    if (changed.some(({ value }) => readWrapped(value)?.command.length === 0))
      print('If a remote server signed you in through the client, sign in again with "login URL".');
  }
  printLeftOvers(client, plans);
}

export async function unwrap(name: string, options: WrapOptions): Promise<void> {
  const client = clientNamed(name);
  const plans = plan(client, options, ({ value }) => {
    const wrapped = readWrapped(value);
    return wrapped && unwrapEntry(value, wrapped);
  });
  if (!(await agree(plans, options))) return;
  await write(client, plans);
  print(`If you told ${client.title} not to ask about these servers' tools, nothing asks now.`);
}
