import { expect, test } from 'vitest';
import { connect, statusOf } from '../support/client.js';
import { serve } from '../support/http.js';
import { Sandbox, until } from '../support/sandbox.js';

// A store that fails under a press ends the reading in the same way.
test('a line that cannot be taken makes the proxy listen anew, and does not end it', async () => {
  let allowKey: string | undefined;
  let listens = 0;
  const url = await serve(async ({ method }, response, body) => {
    if (method === 'POST') allowKey = JSON.parse(body).actions[0].body;
    if (method !== 'GET') return void response.end('{}');
    response.write('{"event":"open"}\n');
    if (++listens === 1) return void response.write('<html>\n');
    response.write(`${JSON.stringify({ event: 'message', message: await until(() => allowKey) })}\n`);
  });
  const box = new Sandbox({ holdSeconds: 50, channels: { phone: { type: 'ntfy', url } } });
  const client = await connect(box);
  expect(statusOf(await client.call('echo', { text: 'hello' }, { _meta: { progressToken: 1 } }))).toBe('ran');
  expect(listens).toBe(2);
});
