import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../../base/errors.js';
import { CONFIG_NAME, chooseConfig, ensureStateFolder } from '../../base/state.js';
import { clock } from '../../base/time.js';
import { AT_THE_TERMINAL } from '../../inbox/requests/answers.js';
import { openStore, type Store } from '../../store/store.js';
import { type ConfigEdit, editConfig } from '../config/edit.js';
import { type Config, loadConfig, type Overrides } from '../config/load.js';
import { remark } from './output.js';

export interface CommonOptions {
  config?: string;
  json?: boolean;
}

/** With `announce`, says which file is in use; one in the working folder that is not is always named. */
export function configFor(
  { config, preset, sandboxed }: CommonOptions & Pick<Overrides, 'preset' | 'sandboxed'>,
  announce = false,
): Promise<Config> {
  const { file, ignored } = chooseConfig(config);
  if (announce || (ignored && !config))
    remark(
      `${file ? `Using ${file}.` : `There is no config, so ${preset ? 'only the preset applies' : 'every call is asked'}.`}${ignored ? ` Not using ${ignored}.` : ''}`,
    );
  return loadConfig(file, { preset, sandboxed });
}

/** With no config yet, it makes an empty one in the usual place. */
export function fileToEdit({ file }: Config): string {
  if (file) return file;
  const own = path.join(ensureStateFolder(), CONFIG_NAME);
  writeFileSync(own, '{\n}\n', { flag: 'wx', mode: 0o600 });
  return own;
}

export async function withStore<T>(
  options: CommonOptions | Config,
  use: (store: Store, config: Config) => Promise<T>,
): Promise<T> {
  const config = 'policy' in options ? options : await configFor(options);
  ensureStateFolder();
  const store = await openStore(config.store);
  try {
    return await use(store, config);
  } finally {
    await store.close();
  }
}

/** Saves an edit that the person at the terminal has asked for. */
export const saveEdit = (config: Config, file: string, edit: ConfigEdit) =>
  withStore(config, (store) => editConfig(store, file, edit, { by: AT_THE_TERMINAL.by }));

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** A date, or a time ago such as `2h`. */
export function parseTime(text: string | undefined, flag: string): number | undefined {
  if (text === undefined) return undefined;
  const [, count, unit = ''] = /^(\d{1,9})([smhd])$/.exec(text) ?? [];
  if (count) return clock.now() - Number(count) * (UNIT_MS[unit] ?? 0);
  const day = text.slice(0, 10);
  const isDate = /^\d{4}-\d\d-\d\d/.test(text) && new Date(day).toJSON()?.startsWith(day);
  const time = isDate ? Date.parse(text === day ? `${text}T00:00` : text) : Number.NaN;
  if (Number.isNaN(time))
    throw new UsageError(
      `${flag}: "${text}" is not a time.`,
      'Give a date such as 2026-03-01, or a time ago such as 30m, 2h or 7d.',
    );
  return time;
}

export function untilInterrupted(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => controller.abort());
  return controller.signal;
}
