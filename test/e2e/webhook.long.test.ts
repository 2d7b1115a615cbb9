import { once } from 'node:events';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { connect, statusOf, textOf } from '../support/client.js';
import { json, serve } from '../support/http.js';
import { inboxApi, sandboxWithInbox } from '../support/inbox.js';
import { ROOT, start, until } from '../support/sandbox.js';

const SECRET = `whsec_${Buffer.alloc(32, 1).toString('base64')}`;
const boxFor = (url, config = {}) =>
  sandboxWithInbox({
    strategy: 'service',
    strategies: { service: { type: 'webhook', url, secret: SECRET } },
    ...config,
  });

async function setUp(reply, config = {}) {
  const posts = [];
  const url = await serve((request, response, body) => {
    posts.push({
      path: request.url,
      id: request.headers['webhook-id'],
      ...new Webhook(SECRET).verify(body, request.headers).data,
    });
    reply(response, posts.at(-1), posts.length);
  });
  const box = await boxFor(url, config);
  return { box, posts, client: await connect(box) };
}

async function callBack(url, answer, { secret = SECRET, at = new Date() } = {}) {
  const body = JSON.stringify(answer);
  const headers = {
    'webhook-id': 'c',
    'webhook-timestamp': Math.floor(at / 1000),
    'webhook-signature': new Webhook(secret).sign('c', at, body),
  };
  return (await fetch(url, { method: 'POST', headers, body })).status;
}

test('the example receiver refuses at once, and approves by callback', async () => {
  const receiver = start(process.execPath, [`${ROOT}/examples/webhook-receiver.mjs`], {
    env: { WEBHOOK_SECRET: SECRET, PORT: '0' },
  });
  const client = await connect(await boxFor(String((await once(receiver.stdout, 'data'))[0]).trim()));
  expect(textOf(await client.call('write', { force: true }))).toMatch(
    /denied by the approval service.*We never force/,
  );
  expect(statusOf(await client.call('write'))).toBe('ran');
});

test('after a 429 and a 500 it is tried again with the same id, and secrets are masked', async () => {
  const { client, posts } = await setUp((response, _post, count) =>
    json(response, { status: 'approved' }, [429, 500, 200][count - 1]),
  );
  expect(await client.callJson('write', { password: 'real' })).toEqual({ password: 'real' });
  expect(posts).toMatchObject(
    Array(3).fill({
      id: posts[0].requestId,
      server: 'up',
      tool: 'write',
      arguments: { password: '[masked]' },
    }),
  );
});

test('a hang, a redirect, cut-off JSON, nonsense and an edit run nothing, and leave the request to the inbox', async () => {
  const replies = [
    () => {},
    (response) => response.writeHead(307, { location: '/elsewhere' }).end(),
    (response) => response.end('{"status":"approved"'),
    (response) => json(response, { status: true }),
    (response) => json(response, { status: 'approved', arguments: {} }),
  ];
  const { box, client, posts } = await setUp((response, post) => replies[post.arguments.n](response));
  const calls = replies.map((_, n) => client.call('write', { n }));
  await until(() => client.child.log.split('did not decide').length === replies.length);
  expect(box.runs).toEqual([]);
  expect(posts.map(({ path }) => path)).toEqual(replies.map(() => '/'));
  for (const { id } of await box.pending(replies.length)) await box.cli('approve', id);
  expect((await Promise.all(calls)).map(statusOf)).toEqual(replies.map(() => 'ran'));
});

test('a request whose delivery was cut off by a restart is sent again when its call comes back', async () => {
  const { box, client, posts } = await setUp(
    (response, _post, count) => count > 1 && json(response, { status: 'approved' }),
  );
  client.call('write');
  await until(() => posts.length === 1);
  client.child.kill('SIGKILL');
  expect(statusOf(await (await connect(box)).call('write'))).toBe('ran');
  expect(posts[1].id).toBe(posts[0].id);
});

test('a callback that is forged, stale, for another request or replayed approves nothing', async () => {
  const { box, client, posts } = await setUp((response) => response.writeHead(202).end(), { holdSeconds: 0 });
  for (const n of [1, 2]) {
    await client.call('write', { n });
    await until(() => posts.length === n);
  }
  const [{ callbackUrl, requestId }, other] = posts;
  const answer = { requestId, status: 'approved' };
  expect(await callBack(callbackUrl, answer, { secret: Buffer.alloc(32, 2).toString('base64') })).toBe(401);
  expect(await callBack(callbackUrl, answer, { at: new Date(Date.now() - 600_000) })).toBe(401);
  expect(await callBack(other.callbackUrl, answer)).toBe(401);
  await box.pending(2);

  expect(await callBack(callbackUrl, answer)).toBe(200);
  await inboxApi(box, `requests/${requestId}/withdraw`, {});
  expect(await callBack(callbackUrl, answer)).toBe(409);
  expect(statusOf(await client.call('write', { n: 1 }))).toBe('pending');
  expect([posts.length, box.runs.length]).toEqual([2, 0]);
});
