import { expandAll } from '../../../base/variables.js';
import type { ChannelEntry } from './entry.js';
import type { Messenger, MessengerSetting } from './messenger.js';

/** Loads the code of this entry's type alone. */
export async function openMessenger(written: ChannelEntry, setting: MessengerSetting): Promise<Messenger> {
  const entry = expandAll(written);
  if (entry.url !== undefined && !/^https?:$/.test(URL.parse(entry.url)?.protocol ?? ''))
    throw new Error('its url is not an http or https address');
  switch (entry.type) {
    case 'ntfy':
      return (await import('./ntfy.js')).ntfy(entry, setting);
    case 'slack':
      return (await import('./slack.js')).slack(entry, setting);
  }
}
