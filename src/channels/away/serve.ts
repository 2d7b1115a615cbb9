import type { ChannelSpec } from '../../config/channels.js';
import { messageOf } from '../../errors.js';
import { sameJson } from '../../json/digest.js';
import type { InboxContext } from '../../web/context.js';
import type { Dispatcher } from './dispatcher.js';

/** Runs the config's channels, and follows its reloads. With none it loads nothing. Returns the function that stops it. */
export function serveChannels(context: InboxContext): () => Promise<void> {
  const { requests, log } = context;
  let served: ChannelSpec[] = [];
  let running: Dispatcher[] = [];
  let last = Promise.resolve();

  async function serve(specs: ChannelSpec[]): Promise<void> {
    if (sameJson(specs, served)) return;
    served = specs;
    await Promise.all(running.splice(0).map((dispatcher) => dispatcher.stop()));
    const { Dispatcher } = await import('./dispatcher.js');
    running = specs.map((spec) => new Dispatcher(spec, requests, log));
  }
  function change(specs: ChannelSpec[]): Promise<void> {
    last = last
      .then(() => serve(specs))
      .catch((error) => log.error(`The channels stopped: ${messageOf(error)}`));
    return last;
  }

  change(context.config.channels);
  const stopFollowing = context.onReload?.(() => change(context.config.channels));
  return () => {
    stopFollowing?.();
    return change([]);
  };
}
