import path from 'node:path';
import { parse } from 'jsonc-parser';
import { adviceOf, UserError } from '../../base/errors.js';
import { readText } from '../../base/json/jsonc.js';
import { asObject, type JsonObject } from '../../base/json/values.js';
import { type Config, loadConfig, type Overrides } from './load.js';

/** As much as can be made out of a file with faults in it. */
function salvage(file: string): JsonObject {
  try {
    return asObject(parse(readText(file)));
  } catch {
    return {};
  }
}

/** Refuses everything. It keeps the file's store and inbox where those are in order, as they cannot change later. */
async function refusing(file: string, error: unknown, overrides: Overrides): Promise<Config> {
  const fault = `The approval proxy's config cannot be used, so every call is refused until it is mended. ${adviceOf(error)}`;
  const rules = [
    { deny: '*', reason: fault },
    { deny: '*', does: { read: true }, reason: fault },
  ];
  const load = (settings: JsonObject) =>
    loadConfig({ ...settings, rules, pins: 'off' }, { ...overrides, strategy: undefined, standsInFor: file });
  const { store, inbox } = salvage(file);
  const config = await load({ store, inbox })
    .catch(() => load({ store }))
    .catch(() => load({ inbox }))
    .catch(() => load({}));
  return { ...config, fault };
}

/**
 * Loads the config of a wrapped entry, which must start whatever the file holds: some clients do not start without it.
 * From the first good load on, it throws as usual, and the last good rules stay.
 */
export function loaderWithStandby(named: string, overrides: Overrides): () => Promise<Config> {
  const file = path.resolve(named);
  let standby: Config | undefined;
  let hasLoaded = false;
  return async () => {
    try {
      const config = await loadConfig(file, overrides);
      // Its pins, limits and record are in its own store, which this process has not opened.
      if (!hasLoaded && standby && standby.store !== config.store)
        throw new UserError('It is in order now, but names another store.', 'Restart the client.');
      hasLoaded = true;
      return config;
    } catch (error) {
      if (hasLoaded) throw error;
      const config = await refusing(file, error, overrides);
      standby ??= config;
      return { ...config, store: standby.store };
    }
  };
}
