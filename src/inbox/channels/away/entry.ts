import * as z from 'zod';
import { MAX_TIMER_SECONDS } from '../../../base/time.js';

const text = z.string().min(1);
const afterSeconds = z
  .number()
  .max(MAX_TIMER_SECONDS)
  .min(0)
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
