import { createHash, randomUUID } from 'node:crypto';
import { request as forward } from 'node:http';
import { json, serve } from './http.js';
import { until } from './sandbox.js';

/**
 * An authorization server that rotates refresh tokens, guarding a scripted MCP server. A test steers it through what it
 * resolves to: `metadata` and `callback` add to its answers, `tokenStatus` fails the token endpoint, and calls need `needs`.
 */
export async function guardedServer(box, listen = serve) {
  const upstream = await box.serve({ transport: 'http', noGet: true });
  const state = { refreshes: 0, metadata: {}, callback: { code: 'granted' } };
  const endpoints = {
    '/resource': (response) => json(response, { resource: state.url, authorization_servers: [origin] }),
    '/.well-known/oauth-authorization-server': (response) =>
      json(response, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        ...state.metadata,
      }),
    '/register': (response, body) => json(response, { ...JSON.parse(body), client_id: 'registered' }, 201),
    '/token'(response, body) {
      if (state.tokenStatus) return response.writeHead(state.tokenStatus).end('Back soon');
      const form = new URLSearchParams(body);
      const proof = createHash('sha256').update(form.get('code_verifier') ?? '');
      const proved = proof.digest('base64url') === state.asked.get('code_challenge');
      if (form.has('refresh_token')) state.refreshes++;
      const known = form.get('client_id') === state.asked.get('client_id');
      if (!known || (!proved && form.get('refresh_token') !== state.refresh_token))
        return json(response, { error: 'invalid_grant' }, 400);
      const tokens = { access_token: randomUUID(), refresh_token: randomUUID() };
      Object.assign(state, tokens);
      state.scopes[tokens.access_token] = state.asked.get('scope').split(' ');
      json(response, { ...tokens, token_type: 'Bearer' });
    },
  };
  const origin = await listen((request, response, body) => {
    if (request.url in endpoints) return endpoints[request.url](response, body);
    const challenge = (status, fields) =>
      response
        .writeHead(status, { 'www-authenticate': `Bearer ${fields}, resource_metadata="${origin}/resource"` })
        .end();
    const token = request.headers.authorization?.slice('Bearer '.length);
    if (state.needs && body.includes('tools/call') && state.scopes[token]?.includes(state.needs) === false)
      return challenge(403, `error="insufficient_scope", scope="${state.needs}"`);
    if (!token || token !== state.access_token) return challenge(401, 'scope="read"');
    forward(upstream.url, { method: request.method, headers: request.headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  });

  /** Starts `login remote`. `finish()` does what the provider's page and the browser would. */
  async function startLogin(...args) {
    const child = box.spawn(['login', 'remote', '--no-browser', ...args]);
    let printed = '';
    child.stdout.on('data', (chunk) => {
      printed += chunk;
    });
    const [page] = await until(() => /http\S+/.exec(printed));
    state.asked = new URL(page).searchParams;
    const redirect = state.asked.get('redirect_uri');
    async function finish() {
      await fetch(
        `${redirect}?${new URLSearchParams({ state: state.asked.get('state'), ...state.callback })}`,
      );
      return { code: (await child.closed)[0], stderr: child.log };
    }
    return { redirect, finish };
  }
  const login = async (...args) => (await startLogin(...args)).finish();

  box.configure({ mcpServers: { remote: { url: `${origin}/mcp` } } });
  return Object.assign(state, { origin, url: `${origin}/mcp`, scopes: {}, startLogin, login });
}
