import { messageOf } from '../../../base/errors.js';
import { sameJson } from '../../../base/json/digest.js';
import type { Inbox } from '../../requests/inbox.js';
import type { Dispatcher } from './dispatcher.js';
import type { ChannelSpec } from './spec.js';

interface Context extends Pick<Inbox, 'requests' | 'log'> {
  readonly config: { channels: ChannelSpec[] };
  onReload?(listener: () => void): () => void;
}

/** Runs the config's channels, and follows its reloads. With none it loads nothing. Returns the function that stops it. */
export function serveChannels(context: Context): () => Promise<void> {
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
