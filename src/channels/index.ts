import type { Channel } from '../requests/channel.js';
import { desktop } from './desktop.js';
import type { ChannelSetting } from './setting.js';

/** The channels that are shown every request which nobody is looking at. */
export const ANNOUNCERS: ((setting: ChannelSetting) => Channel)[] = [desktop];
