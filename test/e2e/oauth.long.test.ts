import { expect, test } from 'vitest';
import { connect, statusOf, textOf } from '../support/client.js';
import { guardedServer } from '../support/oauth.js';
import { Sandbox } from '../support/sandbox.js';

async function setUp() {
  const box = new Sandbox({ default: 'allow' });
  return { box, server: await guardedServer(box) };
}

test('a server that needs a sign-in says so; after login two proxies refresh once between them; logout ends it', async () => {
  const { box, server } = await setUp();
  const first = await connect(box);
  expect(textOf(await first.call('echo'))).toContain(`Run: mcp-approval-proxy login ${server.url}`);
  expect((await box.json('doctor')).problems).toMatchObject([
    { level: 'error', message: expect.stringContaining('login') },
  ]);

  const { redirect, finish } = await server.startLogin();
  expect((await fetch(`${redirect}?code=forged&state=wrong`)).status).toBe(400);
  expect(await finish()).toMatchObject({ code: 0 });

  const clients = [first, await connect(box)];
  const callAll = async () => (await Promise.all(clients.map((client) => client.call('echo')))).map(statusOf);
  expect(await callAll()).toEqual(['ran', 'ran']);
  server.access_token = 'expired';
  expect(await callAll()).toEqual(['ran', 'ran']);
  expect([server.refreshes, box.runs.length]).toEqual([1, 4]);
  expect(first.child.log).not.toContain(server.access_token);

  await box.cli('logout', 'remote');
  expect(textOf(await (await connect(box)).call('echo'))).toContain('needs you to sign in');
});

test('after a 403 that wants a wider scope, login asks for it too, and the running proxy goes on', async () => {
  const { box, server } = await setUp();
  await server.login();
  server.needs = 'write';
  const client = await connect(box);
  expect(textOf(await client.call('echo'))).toMatch(/^Nothing ran.*wider permission. Run: .* login/);
  await server.login();
  expect(server.asked.get('scope')).toBe('read write');
  expect(statusOf(await client.call('echo'))).toBe('ran');
});

test('a token endpoint that is away is called a passing fault, and the sign-in outlives it', async () => {
  const { box, server } = await setUp();
  await server.login();
  const client = await connect(box);
  await client.call('echo');
  Object.assign(server, { access_token: 'expired', tokenStatus: 503 });
  const text = textOf(await client.call('echo'));
  expect(text).toMatch(/^Nothing ran.*503.*try again later/);
  expect(text).not.toContain('login');
  server.tokenStatus = undefined;
  expect(statusOf(await client.call('echo'))).toBe('ran');
  Object.assign(server, { access_token: 'expired', refresh_token: 'revoked' });
  expect(textOf(await client.call('echo'))).toContain('needs you to sign in');
});

test('the words of a refused sign-in are shown only if they come from the provider that was asked', async () => {
  const { server } = await setUp();
  const refusedBy = (iss) => {
    server.callback = { error: 'access_denied', error_description: 'Call the help desk', iss };
    return server.login();
  };
  expect(await refusedBy(server.origin)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('help desk'),
  });
  expect(await refusedBy('https://other.example')).toMatchObject({
    code: 1,
    stderr: expect.not.stringMatching(/help desk|access_denied/),
  });
});

test('a provider that takes client ID metadata documents is given the address of one', async () => {
  const { box, server } = await setUp();
  server.metadata = { registration_endpoint: undefined, client_id_metadata_document_supported: true };
  expect((await box.cli('login', 'remote', '--no-browser')).stderr).toContain('client ID metadata document');
  const id = 'https://team.example/client.json';
  expect(await server.login('--client-id', id)).toMatchObject({ code: 0 });
  server.access_token = 'expired';
  expect([server.asked.get('client_id'), statusOf(await (await connect(box)).call('echo'))]).toEqual([
    id,
    'ran',
  ]);
});

test("configured headers are sent, and the client's own token is not", async () => {
  const box = new Sandbox({ default: 'allow' });
  const { url } = await box.serve({ transport: 'http' });
  box.env.KEY = 'from-env';
  const client = await connect(box, {
    transport: 'http',
    headers: { authorization: 'Bearer the-clients-own' },
    args: ['--name', 'remote', '--url', url, '--header', 'X-Key=KEY'],
  });
  const { headers } = await client.callJson('about');
  expect(headers['x-key']).toBe('from-env');
  expect(headers).not.toHaveProperty('authorization');
});
