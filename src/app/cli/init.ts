import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../base/errors.js';
import { CONFIG_NAME, chooseConfig, ensureStateFolder } from '../../base/state.js';
import type { PresetName } from '../../policy/presets/index.js';
import { loadConfig } from '../config/load.js';
import { writeStarter } from '../setup/starter.js';
import { type CommonOptions, saveEdit } from './context.js';
import { askForPreset, PRESET_WORDS } from './offers.js';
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

/**
 * Leaves a config at `file`, with the preset that `--preset` names or that the person picks on a terminal.
 * One that exists is changed in no other way.
 */
export async function offerPreset(file: string, options: SetUpOptions, suggested: PresetName): Promise<void> {
  const config = existsSync(file) ? await loadConfig(file) : undefined;
  const current = config?.written.preset;
  const asks = isInteractive() && !options.yes;
  const preset = options.preset ?? current ?? (asks ? await askForPreset(suggested, !config) : undefined);
  const advice = `"init --preset ${suggested}"`;
  if (!config) {
    writeStarter(file, preset);
    const rest = preset
      ? `${describe(preset)} The rest is asked.`
      : `Every call is asked until you add rules, or run ${advice}.`;
    return print(`Wrote ${file}. ${rest}`);
  }
  if (!preset) return print(`Your config has no preset. ${advice} adds rules for everyday work.`);
  if (preset === current) return;
  await saveEdit(config, file, { preset });
  print(`Changed ${file}. ${describe(preset)} Your own ask and deny rules still win.`);
}

export async function init(options: SetUpOptions): Promise<void> {
  const file = ownConfigFile(options);
  if (existsSync(file) && !options.preset)
    throw new UserError(
      `${file} exists already, and was left as it is.`,
      'Edit it, add a preset with --preset, or pass --config to write another.',
    );
  await offerPreset(file, options, 'coding');
  print('Next: "wrap CLIENT" starts a client\'s servers through the proxy.');
}
