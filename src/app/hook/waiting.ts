import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../base/errors.js';
import { serveChannels } from '../../inbox/channels/away/serve.js';
import type { Config } from '../config/load.js';
import type { Wiring } from '../wiring.js';

/** The page that gave the answer is still to hear that it was taken. */
const LINGER_MS = 300;
const PROBE_EVERY_MS = 1000;

async function stayAround(runtime: Wiring, load: () => Promise<Config>): Promise<() => Promise<void>> {
  const [{ hostInbox }, { keepReloading }] = await Promise.all([
    import('../../web/host.js'),
    import('../reload.js'),
  ]);
  const { file } = runtime.config;
  const inbox = hostInbox(runtime);
  const stopChannels = serveChannels(runtime);
  const stopReloading = file ? keepReloading(runtime, file, load) : undefined;
  let isServing = false;
  inbox.serving.then(() => {
    isServing = true;
  });
  runtime.requests.sweep().catch(() => {});
  // Only a write shows that the client has gone, and then its approval must be left for a retry.
  const probe = setInterval(() => process.stdout.write(' '), PROBE_EVERY_MS);
  return async () => {
    clearInterval(probe);
    stopReloading?.();
    await Promise.all([stopChannels(), isServing && setTimeout(LINGER_MS)]);
    inbox.close();
    await runtime.store.scrub().catch(() => {});
  };
}

/** What a proxy does all the time, a hook does only while its call waits: serve the inbox and the channels, and follow the config. */
export function whileWaiting(runtime: Wiring, load: () => Promise<Config>) {
  let started: Promise<(() => Promise<void>) | undefined> | undefined;
  return {
    async onWait() {
      started ??= stayAround(runtime, load).catch((error) => void runtime.log.warn(messageOf(error)));
      await started;
    },
    end: async () => (await started)?.(),
  };
}
