import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request as forward } from 'node:http';
import { expect, test } from 'vitest';
import { connect, statusOf, textOf } from '../support/client.js';
import { json, serve } from '../support/http.js';
import { Sandbox } from '../support/sandbox.js';

/** An authorization server that rotates refresh tokens, guarding a scripted MCP server. */
async function guardedServer(box) {
  const upstream = await box.serve({ transport: 'http', noGet: true });
  const state = { refreshes: 0 };
  const issue = () => Object.assign(state, { access_token: randomUUID(), refresh_token: randomUUID() });
  const origin = await serve((request, response, body) => {
    const { pathname, searchParams: query } = new URL(request.url, origin);
    if (pathname === '/resource')
      return json(response, { resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (pathname === '/.well-known/oauth-authorization-server') {
      const endpoints = {
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
      };
      return json(response, {
        issuer: origin,
        ...endpoints,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    }
    if (pathname === '/register')
      return json(response, { ...JSON.parse(body), client_id: 'registered' }, 201);
    if (pathname === '/authorize') {
      state.challenge = query.get('code_challenge');
      return response
        .writeHead(302, { location: `${query.get('redirect_uri')}?code=granted&state=${query.get('state')}` })
        .end();
    }
    if (pathname === '/token') {
      const form = new URLSearchParams(body);
      const proved =
        createHash('sha256')
          .update(form.get('code_verifier') ?? '')
          .digest('base64url') === state.challenge;
      if (form.has('refresh_token')) state.refreshes++;
      if (!proved && form.get('refresh_token') !== state.refresh_token)
        return json(response, { error: 'invalid_grant' }, 400);
      const { access_token, refresh_token } = issue();
      return json(response, { access_token, refresh_token, token_type: 'Bearer' });
    }
    if (request.headers.authorization !== `Bearer ${state.access_token}`) {
      return response
        .writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` })
        .end();
    }
    forward(upstream.url, { method: request.method, headers: request.headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  });
  return Object.assign(state, { url: `${origin}/mcp` });
}

test('a server that needs a sign-in says so; after login two proxies refresh once between them; logout ends it', async () => {
  const box = new Sandbox({ default: 'allow' });
  const server = await guardedServer(box);
  box.configure({ mcpServers: { remote: { url: server.url } } });
  const first = await connect(box);
  expect(textOf(await first.call('echo'))).toContain(`Run: mcp-approval-proxy login ${server.url}`);
  expect((await box.json('doctor')).problems).toMatchObject([
    { level: 'error', message: expect.stringContaining('login') },
  ]);

  const login = box.spawn(['login', 'remote', '--no-browser']);
  const page = new URL(/http\S+/.exec(String((await once(login.stdout, 'data'))[0]))[0]);
  expect((await fetch(`${page.searchParams.get('redirect_uri')}?code=forged&state=wrong`)).status).toBe(400);
  await fetch(page);
  expect(await login.exited, login.log).toEqual([0, null]);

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
