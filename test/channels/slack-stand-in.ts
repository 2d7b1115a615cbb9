import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { until } from '../support/sandbox.js';

/** As much of Slack's Web API and Socket Mode as the channel uses. */
export async function slackStandIn() {
  const slack = { messages: [], whispers: [], acks: [], limited: 0, isLimited: false, isStalled: false };
  const contentOf = (form) => ({ ...form, blocks: JSON.parse(form.blocks) });
  const methods = {
    'auth.test': () => ({}),
    'apps.connections.open': () => ({ url: `ws://127.0.0.1:${server.address().port}/link` }),
    'chat.postMessage': (form) => ({
      channel: form.channel,
      ts: `${slack.messages.push(contentOf(form))}.0`,
    }),
    'chat.update': (form) => void slack.messages.splice(Number(form.ts) - 1, 1, contentOf(form)),
    'chat.postEphemeral': ({ user, text: words }) => void slack.whispers.push([user, words]),
  };
  const server = createServer(async (request, response) => {
    const method = request.url.split('/').at(-1);
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    if (slack.isStalled) return;
    if (slack.isLimited && method === 'chat.postMessage') {
      slack.limited++;
      return response.writeHead(429, { 'retry-after': '1' }).end();
    }
    const isSignedIn =
      request.headers.authorization === `Bearer ${method.startsWith('apps.') ? 'app' : 'bot'}-token`;
    response.end(
      JSON.stringify(
        isSignedIn ? { ok: true, ...methods[method](form) } : { ok: false, error: 'invalid_auth' },
      ),
    );
  });
  const sockets = new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', (data) => slack.acks.push(JSON.parse(data).envelope_id));
    socket.send(JSON.stringify({ type: 'hello' }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  const anySocket = () => until(() => [...sockets.clients][0]);

  return Object.assign(slack, {
    entry: {
      ...{ type: 'slack', botToken: 'bot-token', appToken: 'app-token', channel: 'C1' },
      url: `http://127.0.0.1:${server.address().port}/api/`,
      approvers: { U1: 'lead', U2: 'oncall' },
    },
    /** Resolves to the message once it says this. */
    saying: (at, words) =>
      until(() => JSON.stringify(slack.messages[at] ?? '').includes(words) && slack.messages[at]),
    async press(message, action, user) {
      const id = randomUUID();
      const actions = message.blocks.at(-1).elements.filter(({ action_id }) => action_id === action);
      const payload = { type: 'block_actions', user: { id: user }, channel: { id: 'C1' }, actions };
      (await anySocket()).send(JSON.stringify({ type: 'interactive', envelope_id: id, payload }));
      await until(() => slack.acks.includes(id));
    },
    async renew() {
      const socket = await anySocket();
      socket.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
      await once(socket, 'close');
    },
  });
}
