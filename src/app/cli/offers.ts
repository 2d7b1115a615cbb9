import { UserError } from '../../base/errors.js';
import { plural, visibleLine } from '../../base/text/visible.js';
import type { ServerSpec } from '../../call/server.js';
import { labelOf, type ToolDefinition } from '../../call/tool.js';
import { PRESET_NAMES, type PresetName } from '../../policy/presets/index.js';
import { loadConfig } from '../config/load.js';
import { inspect } from '../setup/inspect.js';
import { withStore } from './context.js';

export const PRESET_WORDS: Record<PresetName, string> = {
  'read-only': 'allows reading all but secrets',
  coding: 'allows reading all but secrets, and editing, building and testing inside the project',
};

export const calledOff = () => new UserError('Nothing was changed.');

export async function choose<Value extends string>(
  message: string,
  labels: Record<Value, string>,
  initialValue: Value,
): Promise<Value> {
  const { isCancel, select } = await import('@clack/prompts');
  const options = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
  const chosen = await select<string>({ message, options, initialValue });
  if (isCancel(chosen)) throw calledOff();
  return chosen as Value;
}

export async function askForPreset(suggested: PresetName | undefined): Promise<PresetName | undefined> {
  const labels = Object.fromEntries(PRESET_NAMES.map((name) => [name, `${name}: ${PRESET_WORDS[name]}`]));
  const chosen = await choose<string>(
    'Start from a preset?',
    { ...labels, none: 'No preset' },
    suggested ?? 'none',
  );
  return PRESET_NAMES.find((name) => name === chosen);
}

const claimsToRead = ({ name, annotations }: ToolDefinition) =>
  annotations?.readOnlyHint === true && /^[^*\s]+$/.test(name);

/** A server's word that a tool only reads counts for nothing until the person has ticked it. */
export async function offerReadOnlyTools(servers: ServerSpec[]): Promise<string[][]> {
  const { confirm, groupMultiselect, isCancel, log, spinner } = await import('@clack/prompts');
  const names = visibleLine(servers.map(({ name }) => name).join(', '));
  const look = await confirm({
    message: `Start ${names} once, to offer their read-only tools for an allow rule?`,
  });
  if (isCancel(look)) throw calledOff();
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
    .map(({ spec, tools }) => ({ name: spec.name, tools: tools.filter(claimsToRead) }))
    .filter(({ tools }) => tools.length > 0);
  if (groups.length === 0) return [];
  const options = Object.fromEntries(
    groups.map(({ name, tools }) => [
      visibleLine(name),
      tools.map((tool) => ({ value: labelOf(tool), label: visibleLine(tool.name) })),
    ]),
  );
  const ticked = await groupMultiselect({
    message: 'Tick the tools that may run without asking. Their servers say that they only read.',
    options,
    required: false,
  });
  if (isCancel(ticked)) throw calledOff();
  return groups
    .map(({ tools }) => tools.map(labelOf).filter((label) => ticked.includes(label)))
    .filter((labels) => labels.length > 0);
}
