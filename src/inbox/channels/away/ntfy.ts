import { randomBytes } from 'node:crypto';
import { createInterface } from 'node:readline';
import { send } from '../../../base/http/send.js';
import { DEMAND } from '../../../call/ask.js';
import { readMark, setMark } from '../../../store/marks.js';
import type { Store } from '../../../store/store.js';
import type { ChannelEntry } from './entry.js';
import {
  type Message,
  type Messenger,
  type MessengerSetting,
  newKey,
  Rejected,
  TIME_LIMIT_MS,
} from './messenger.js';
import { passesWhole } from './ntfy-push.js';
import type { ChannelSpec } from './spec.js';

/** A server sends a sign of life every 45 seconds, unless set otherwise. */
const SILENCE_MS = 120_000;
const RATE_LIMIT_SECONDS = 10;
const SOME_KEYS = { allowKey: newKey(), denyKey: newKey() };

/** Whoever knows it can read and answer, so it is random and is in no config. */
function topicOf(store: Store, id: string): Promise<string> {
  const name = `topic:${id}`;
  return store.write(async (db) => {
    const known = await readMark(db, name);
    const text = known?.text ?? `approvals-${randomBytes(16).toString('hex')}`;
    if (!known) await setMark(db, name, { text });
    return text;
  });
}

const headersFor = (token?: string) => (token ? { Authorization: `Bearer ${token}` } : undefined);

/** A button publishes its key to a second topic, where the server keeps it until a proxy listens. */
export async function ntfy(
  { url, token, buttonToken = token }: ChannelEntry & { type: 'ntfy' },
  { name, id }: ChannelSpec,
  { store, signal: stopping }: MessengerSetting,
): Promise<Messenger> {
  const server = new URL(url.replace(/\/*$/, '/'));
  if (server.username || server.password) throw new Error('its url holds a password; give a "token" instead');
  const topic = await topicOf(store, id);
  const answers = `${topic}-answers`;
  const anyone = { by: `the user through ${name}`, demand: DEMAND.person };

  async function open(method: string, route: string, signal: AbortSignal, body?: string) {
    const reply = await send(new URL(route, server), { method, body, signal, headers: headersFor(token) });
    if (reply.status === 200) return reply.body;
    reply.body.destroy();
    const { status } = reply;
    const said = `${server.host} answered with the status ${status}`;
    if (status === 429)
      throw new Rejected(`${said}, a rate limit`, Number(reply.headers['retry-after']) || RATE_LIMIT_SECONDS);
    if (status === 401 || status === 403) throw new Rejected(`${said}; check "token"`);
    throw new Rejected(said, status >= 500 ? 1 : undefined);
  }

  async function ask(method: string, route: string, body?: object): Promise<void> {
    const signal = AbortSignal.any([stopping, AbortSignal.timeout(TIME_LIMIT_MS)]);
    (await open(method, route, signal, body && JSON.stringify(body))).resume();
  }

  const actionsOf = ({ allowKey, denyKey }: Pick<Message, 'allowKey' | 'denyKey'>) =>
    Object.entries({ Allow: allowKey, Deny: denyKey })
      .filter(([, key]) => key)
      .map(([label, body]) => ({
        ...{ action: 'http', label, body, method: 'POST', clear: true },
        url: new URL(answers, server).href,
        headers: headersFor(buttonToken),
      }));

  return {
    anyone,
    fits: ({ title, text }) => passesWhole({ topic, title, text, actions: actionsOf(SOME_KEYS) }),
    address: {
      topic,
      url: new URL(topic, server).href,
      link: `ntfy://${server.host}${server.pathname}${topic}${server.protocol === 'http:' ? '?secure=false' : ''}`,
    },
    async post(message) {
      const { title, text } = message;
      await ask('POST', '', {
        topic,
        title,
        message: text,
        priority: 4,
        sequence_id: message.id,
        actions: actionsOf(message),
      });
      return message.id;
    },
    async update(_ref, message) {
      if (!message.denyKey) await ask('PUT', `${topic}/${message.id}/clear`);
    },
    check: () => ask('GET', `${answers}/json?poll=1&since=1s`),
    async listen({ onPress, onConnect }, signal) {
      const silence = new AbortController();
      const timer = setTimeout(() => silence.abort(new Error(`${server.host} went silent`)), SILENCE_MS);
      try {
        // All that it has kept is read again, since a key that was used does nothing.
        const input = await open(
          'GET',
          `${answers}/json?since=all`,
          AbortSignal.any([signal, silence.signal]),
        );
        // A throw leaves the reader open, and the abort below would then be an error that nobody hears.
        for await (const line of createInterface({ input }).on('error', () => {})) {
          timer.refresh();
          const { event, message } = JSON.parse(line);
          if (event === 'open') onConnect();
          if (event === 'message' && typeof message === 'string') await onPress(message, anyone);
        }
      } finally {
        clearTimeout(timer);
        silence.abort();
      }
    },
  };
}
