import { SocketModeClient } from '@slack/socket-mode';
import {
  type FetchFunction,
  type KnownBlock,
  type Logger,
  LogLevel,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
} from '@slack/web-api';
import * as z from 'zod';
import { messageOf } from '../../../base/errors.js';
import { dispatcherFor } from '../../../base/http/dispatcher.js';
import { fetch } from '../../../base/http/fetch.js';
import { unlessAborted } from '../../../base/time.js';
import { DEMAND } from '../../../call/ask.js';
import type { ChannelEntry } from './entry.js';
import {
  type Listener,
  type Message,
  type Messenger,
  type MessengerSetting,
  Rejected,
  TIME_LIMIT_MS,
} from './messenger.js';

const ignore = () => {};
/** The libraries' own would write to stdout, which carries MCP. Their failures are thrown as well. */
const logger: Logger = {
  ...{ debug: ignore, info: ignore, warn: ignore, error: ignore, setLevel: ignore, setName: ignore },
  getLevel: () => LogLevel.ERROR,
};

const pressSchema = z.object({
  user: z.object({ id: z.string() }),
  actions: z.tuple([z.object({ value: z.string() })]),
});

/** Well within the 3,000 characters of a section. */
const MAX_SECTION = 2500;

/** Slack reads mentions and links between angle brackets. */
const escaped = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const plain = (text: string) => ({ type: 'plain_text', text: escaped(text), emoji: false }) as const;

function contentOf({ title, text, status, allowKey, denyKey }: Message) {
  const buttons = (
    [
      ['Allow', allowKey, 'primary'],
      ['Deny', denyKey, 'danger'],
    ] as const
  ).flatMap(([label, value, style]) =>
    value
      ? ({ type: 'button', action_id: label.toLowerCase(), text: plain(label), value, style } as const)
      : [],
  );
  const blocks: KnownBlock[] = [title, text, status].flatMap((part) =>
    part ? { type: 'section', text: plain(part) } : [],
  );
  if (buttons.length > 0) blocks.push({ type: 'actions', elements: buttons });
  return {
    blocks,
    text: escaped(status ? `${status} ${title}` : title),
    parse: 'none',
    link_names: false,
  } as const;
}

function explain(error: unknown): never {
  if (error instanceof WebAPIRateLimitedError)
    throw new Rejected('Slack answered with a rate limit', error.retryAfter);
  throw error instanceof WebAPIPlatformError ? new Rejected(`Slack answered "${error.data.error}"`) : error;
}

export function slack(
  {
    botToken,
    appToken,
    channel,
    approvers,
    url = 'https://slack.com/api/',
  }: ChannelEntry & { type: 'slack' },
  { log, signal: stopping }: MessengerSetting,
): Messenger {
  const reach: FetchFunction = (address, init) =>
    fetch(address, { ...init, signal: AbortSignal.any([stopping, AbortSignal.timeout(TIME_LIMIT_MS)]) });
  // The dispatcher tries again, and knows by then whether that is still needed.
  const options = {
    slackApiUrl: url,
    fetch: reach,
    logger,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
  const bot = new WebClient(botToken, options);

  async function hear(body: unknown, { onPress }: Listener): Promise<void> {
    const press = pressSchema.safeParse(body).data;
    if (!press) return;
    const user = press.user.id;
    const name = Object.hasOwn(approvers, user) ? approvers[user] : undefined;
    const objection = name
      ? await onPress(press.actions[0].value, { by: name, name, demand: DEMAND.person })
      : 'You are not one of the approvers of this channel.';
    if (objection) await bot.chat.postEphemeral({ channel, user, text: escaped(objection) });
  }

  return {
    fits: ({ text }) => escaped(text).length <= MAX_SECTION,
    async post(message) {
      const quiet = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
      const posted = await bot.chat.postMessage({ channel, ...contentOf(message), ...quiet }).catch(explain);
      return `${posted.channel ?? channel} ${posted.ts}`;
    },
    async update(ref, message) {
      if (ref === null) return;
      const [place = '', ts = ''] = ref.split(' ');
      await bot.chat.update({ channel: place, ts, ...contentOf(message) }).catch(explain);
    },
    async check() {
      await Promise.all([bot.auth.test(), new WebClient(appToken, options).apps.connections.open()]).catch(
        explain,
      );
    },
    async listen(listener, signal) {
      const dispatcher = await dispatcherFor(url);
      const socket = new SocketModeClient({
        appToken,
        logger,
        dispatcher,
        clientOptions: options,
        autoReconnectEnabled: false,
      });
      socket.on('interactive', ({ ack, body }) =>
        Promise.all([ack(), hear(body, listener)]).catch((error) =>
          log.warn(`A press in Slack failed: ${messageOf(error)}`),
        ),
      );
      const ended = new Promise((resolve) => socket.once('disconnected', resolve));
      try {
        const started = socket.start().catch((error) => explain(error ?? new Error("Slack's socket closed")));
        await unlessAborted(started, AbortSignal.any([signal, AbortSignal.timeout(2 * TIME_LIMIT_MS)]));
        listener.onConnect();
        await unlessAborted(ended, signal);
      } finally {
        socket.disconnect();
      }
    },
  };
}
