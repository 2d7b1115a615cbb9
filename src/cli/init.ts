import { existsSync } from 'node:fs';
import path from 'node:path';
import { loadConfig } from '../config/load.js';
import type { ServerSpec } from '../config/servers.js';
import { CONFIG_NAME, chooseConfig, ensureStateFolder } from '../config/state.js';
import { UserError } from '../errors.js';
import { inspect } from '../setup/inspect.js';
import { writeStarter } from '../setup/starter.js';
import { isProjectFile, specOf, stateOf, surveyClients } from '../setup/survey.js';
import { obstacleIn, runsProxy } from '../setup/wrapping.js';
import { plural, visibleLine } from '../text/visible.js';
import { labelOf } from '../tools/tool.js';
import { type CommonOptions, withStore } from './context.js';
import { isInteractive, print } from './output.js';

/** The config that set-up writes and wrapped entries use: never one that merely lies in the working folder. */
export function ownConfigFile({ config }: CommonOptions): string {
  return (
    chooseConfig(config, { useWorkingFolder: false }).file ?? path.join(ensureStateFolder(), CONFIG_NAME)
  );
}

/** A server's word that a tool only reads counts for nothing until the person has ticked it. */
async function offerReadOnlyTools(servers: ServerSpec[]): Promise<string[][]> {
  const { confirm, groupMultiselect, isCancel, log, spinner } = await import('@clack/prompts');
  const names = visibleLine(servers.map(({ name }) => name).join(', '));
  const look = await confirm({
    message: `Start ${names} once, to offer their read-only tools for an allow rule?`,
  });
  if (isCancel(look)) throw new UserError('Nothing was changed.');
  if (!look) return [];
  const progress = spinner();
  progress.start('Starting the servers');
  const found = await withStore(await loadConfig(undefined), (store) =>
    Promise.all(servers.map((spec) => inspect(spec, store))),
  );
  progress.stop(`Found ${plural(found.flatMap(({ tools }) => tools).length, 'tool')}`);
  for (const { spec, error } of found)
    if (error) log.warn(visibleLine(`${spec.name} did not start: ${error}`));

  const groups = found
    .map(
      ({ spec, tools }) =>
        [
          spec.name,
          tools.filter(
            ({ name, annotations }) => annotations?.readOnlyHint === true && /^[^*\s]+$/.test(name),
          ),
        ] as const,
    )
    .filter(([, tools]) => tools.length > 0);
  if (groups.length === 0) return [];
  const options = Object.fromEntries(
    groups.map(([name, tools]) => [
      visibleLine(name),
      tools.map((tool) => ({ value: labelOf(tool), label: visibleLine(tool.name) })),
    ]),
  );
  const ticked = await groupMultiselect({
    message: 'Tick the tools that may run without asking. Their servers say that they only read.',
    options,
    required: false,
  });
  if (isCancel(ticked)) throw new UserError('Nothing was changed.');
  return groups
    .map(([, tools]) => tools.map(labelOf).filter((label) => ticked.includes(label)))
    .filter((labels) => labels.length > 0);
}

export async function createConfig(file: string, servers: ServerSpec[], ask: boolean): Promise<void> {
  const unique = [...new Map(servers.map((spec) => [spec.name, spec])).values()];
  const allowed = ask && unique.length > 0 ? await offerReadOnlyTools(unique) : [];
  writeStarter(file, allowed);
  print(
    `Wrote ${file}. ${allowed.length > 0 ? `It allows ${plural(allowed.flat().length, 'tool')}, and asks about the rest.` : 'Every call is asked until you add rules.'}`,
  );
}

export async function init(options: CommonOptions): Promise<void> {
  const file = ownConfigFile(options);
  if (existsSync(file))
    throw new UserError(
      `${file} exists already, and was left as it is.`,
      'Edit it, or pass --config to write another.',
    );
  const entries = surveyClients()
    .filter((found) => !isProjectFile(found))
    .flatMap((found) => found.entries);
  const startable = entries.filter(
    (entry) =>
      stateOf(entry) !== 'disabled' && !runsProxy(entry.value) && !obstacleIn(entry.name, entry.value),
  );
  await createConfig(
    file,
    startable.map((entry) => specOf(entry)),
    isInteractive(),
  );
  print('Next: "wrap CLIENT" starts a client\'s servers through the proxy.');
}
