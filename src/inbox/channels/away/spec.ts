import { digest } from '../../../base/json/digest.js';
import type { ChannelEntry } from './entry.js';

export interface ChannelSpec {
  name: string;
  /** What its topic and its messages are bound to: two configs may both have a `phone`. */
  id: string;
  /** As written. A variable that is not set stops this channel only. */
  entry: ChannelEntry;
  /** How long a request stays open once it has been sent. */
  openSeconds: number;
}

export function channelsOf(entries: Record<string, ChannelEntry> = {}, openSeconds = 3600): ChannelSpec[] {
  return Object.entries(entries).map(([name, entry]) => {
    const id = digest([name, entry.type, entry.url ?? '', 'channel' in entry && entry.channel]).slice(0, 16);
    return { name, id, entry, openSeconds };
  });
}

/** The approvers who can answer with no key of their own. */
export const approversIn = (channels: ChannelSpec[]) =>
  channels.flatMap(({ entry }) => ('approvers' in entry ? Object.values(entry.approvers) : []));
