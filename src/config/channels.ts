import * as z from 'zod';
import { digest } from '../json/digest.js';

const text = z.string().min(1);
const afterSeconds = z
  .number()
  .min(0)
  .max(2_000_000)
  .optional()
  .describe('How long a request waits before it is sent here.');

export const channelSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('ntfy'),
    url: text.describe("The server's address, with no topic."),
    token: text.optional().describe('An access token.'),
    buttonToken: z.string().optional().describe('The token that the buttons carry. "token" unless set.'),
    afterSeconds,
  }),
  z.strictObject({
    type: z.literal('slack'),
    botToken: text,
    appToken: text,
    channel: text.describe("The channel's id."),
    approvers: z.record(text, text).describe('Who may answer: approver names by member id.'),
    url: text.optional().describe("The Web API's address, if it is not Slack's usual one."),
    afterSeconds,
  }),
]);

export type ChannelEntry = z.infer<typeof channelSchema>;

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
