import type { MultiSelectOptions } from '@clack/prompts';
import { UserError } from '../../base/errors.js';
import { PRESET_NAMES, type PresetName } from '../../policy/presets/index.js';

export const PRESET_WORDS: Record<PresetName, string> = {
  'read-only': 'allows reading all but secrets',
  coding: 'allows reading all but secrets, and editing, building and testing inside the project',
};

export const calledOff = () => new UserError('Nothing was changed.');

/** Anything but a yes ends the command. */
export async function requireYes(message: string): Promise<void> {
  const { confirm } = await import('@clack/prompts');
  if ((await confirm({ message })) !== true) throw calledOff();
}

/** What the person ticks in a list, which is nothing if they cancel. */
export async function chooseSome<Value>(list: MultiSelectOptions<Value>): Promise<Value[]> {
  const { isCancel, multiselect } = await import('@clack/prompts');
  const ticked = await multiselect({ ...list, required: false });
  return isCancel(ticked) ? [] : ticked;
}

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

export async function askForPreset(
  suggested: PresetName,
  startsOnIt: boolean,
): Promise<PresetName | undefined> {
  const labels = Object.fromEntries(
    PRESET_NAMES.map((name) => [
      name,
      `${name}${name === suggested ? ' (recommended)' : ''}: ${PRESET_WORDS[name]}`,
    ]),
  );
  const chosen = await choose<string>(
    'Start from a preset?',
    { ...labels, none: 'No preset' },
    startsOnIt ? suggested : 'none',
  );
  return PRESET_NAMES.find((name) => name === chosen);
}
