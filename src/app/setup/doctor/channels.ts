import { withMessenger } from '../../../inbox/channels/away/with-messenger.js';
import { noticeAbout } from '../../../store/notices.js';
import type { Store } from '../../../store/store.js';
import type { Config } from '../../config/load.js';
import type { Problem } from './problem.js';

/** What a check finds now, or else what a running proxy has met, such as a rate limit. */
export async function examineChannels(config: Config, store: Store): Promise<Problem[]> {
  const faults = config.channels.map((spec) =>
    withMessenger(spec, store, (messenger) => messenger.check()).then(
      () => noticeAbout(store, `channel ${spec.id}`),
      (error: Error) => error.message,
    ),
  );
  return (await Promise.all(faults))
    .flatMap((fault) => fault ?? [])
    .map((message) => ({ level: 'error', message }));
}
