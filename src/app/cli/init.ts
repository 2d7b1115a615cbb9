import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../base/errors.js';
import { CONFIG_NAME, chooseConfig, ensureStateFolder } from '../../base/state.js';
import { plural } from '../../base/text/visible.js';
import type { ClientEntry } from '../../clients/files/document.js';
import { runsProxy } from '../../clients/files/entry.js';
import type { PresetName } from '../../policy/presets/index.js';
import { loadConfig } from '../config/load.js';
import { setPreset, writeStarter } from '../setup/starter.js';
import { specOf, stateOf, surveyClients } from '../setup/survey.js';
import { obstacleIn } from '../setup/wrapping.js';
import type { CommonOptions } from './context.js';
import { askForPreset, offerReadOnlyTools, PRESET_WORDS } from './offers.js';
import { isInteractive, print } from './output.js';

export interface SetUpOptions extends CommonOptions {
  preset?: PresetName;
  yes?: boolean;
}

/** The config that set-up writes and wrapped entries use: never one that merely lies in the working folder. */
export function ownConfigFile({ config }: CommonOptions): string {
  return (
    chooseConfig(config, { useWorkingFolder: false }).file ?? path.join(ensureStateFolder(), CONFIG_NAME)
  );
}

const describe = (preset: PresetName) => `The preset "${preset}" ${PRESET_WORDS[preset]}.`;

async function createConfig(
  file: string,
  named: PresetName | undefined,
  entries: ClientEntry[],
  ask: boolean,
) {
  const preset = named ?? (ask ? await askForPreset('coding') : undefined);
  // A preset already knows which tools of a well-known server only read.
  const unknown = entries.map((entry) => specOf(entry)).filter(({ site }) => !(preset && site.known));
  const unique = [...new Map(unknown.map((spec) => [spec.name, spec])).values()];
  const allowed = ask && unique.length > 0 ? await offerReadOnlyTools(unique) : [];
  writeStarter(file, allowed, preset);
  const rules = [
    ...(preset ? [describe(preset)] : []),
    ...(allowed.length > 0 ? [`Your rules allow ${plural(allowed.flat().length, 'tool')}.`] : []),
  ];
  const rest =
    rules.length > 0
      ? 'The rest is asked.'
      : 'Every call is asked until you add rules, or run "init --preset coding".';
  print([`Wrote ${file}.`, ...rules, rest].join(' '));
}

/**
 * Leaves a config at `file`, with the preset that `--preset` names or that the person picks on a terminal.
 * One that exists is changed in no other way. A new one may also allow read-only tools of `entries`.
 */
export async function offerPreset(
  file: string,
  options: SetUpOptions,
  entries: ClientEntry[],
): Promise<void> {
  const ask = isInteractive() && !options.yes;
  if (!existsSync(file)) return createConfig(file, options.preset, entries, ask);
  const current = (await loadConfig(file)).written.preset;
  const preset = options.preset ?? current ?? (ask ? await askForPreset(undefined) : undefined);
  if (!preset)
    return print('Your config has no preset. "init --preset coding" adds rules for everyday work.');
  if (preset === current) return;
  await setPreset(file, preset);
  print(`Changed ${file}. ${describe(preset)} Your own ask and deny rules still win.`);
}

export async function init(options: SetUpOptions): Promise<void> {
  const file = ownConfigFile(options);
  if (existsSync(file) && !options.preset)
    throw new UserError(
      `${file} exists already, and was left as it is.`,
      'Edit it, add a preset with --preset, or pass --config to write another.',
    );
  const startable = surveyClients()
    .flatMap(({ project, entries }) => (project ? [] : entries))
    .filter((entry) => stateOf(entry) !== 'disabled' && !runsProxy(entry.value) && !obstacleIn(entry.value));
  await offerPreset(file, options, startable);
  print('Next: "wrap CLIENT" starts a client\'s servers through the proxy.');
}
