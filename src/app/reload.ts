import { adviceOf, messageOf } from '../base/errors.js';
import { maskText } from '../base/text/secrets.js';
import { visibleLine } from '../base/text/visible.js';
import { setNotice } from '../store/notices.js';
import type { Config } from './config/load.js';
import { watchConfig } from './config/watch.js';
import type { Wiring } from './wiring.js';

function reportFault({ config: { fault }, store, log }: Wiring, file: string): Promise<void> {
  if (fault) log.error(fault);
  return setNotice(store, file, fault && visibleLine(maskText(fault)));
}

async function reload(runtime: Wiring, file: string, load: () => Promise<Config>): Promise<void> {
  const { store, log, config: before } = runtime;
  let config: Config;
  try {
    config = await load();
  } catch (error) {
    const text = `The saved config is not in use, and the last good rules still apply. ${adviceOf(error)}`;
    log.error(text);
    return setNotice(store, file, visibleLine(maskText(text)));
  }
  if (config.store !== before.store) log.warn('The new "store" takes effect at the next start.');
  runtime.reload(config);
  for (const warning of config.warnings) log.warn(warning);
  await (await import('../approval/redraw.js')).applyNewRules(runtime);
  await reportFault(runtime, file);
  if (!config.fault) log.info(`Reloaded ${file}`);
}

/** Puts each save of the config into effect. Returns the function that stops it. */
export function keepReloading(runtime: Wiring, file: string, load: () => Promise<Config>): () => void {
  let last = reportFault(runtime, file).catch(() => {});
  return watchConfig(file, () => {
    last = last
      .then(() => reload(runtime, file, load))
      .catch((error) => runtime.log.error(`While reloading: ${messageOf(error)}`));
  });
}
