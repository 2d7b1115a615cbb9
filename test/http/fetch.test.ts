import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { askModel } from '../../src/approval/ask-model.js';
import * as dispatcher from '../../src/base/http/dispatcher.js';
import { fetch } from '../../src/base/http/fetch.js';
import { json, serve } from '../support/http.js';
import { freePort } from '../support/sandbox.js';

const echo = (request, response, body) => json(response, { headers: request.headers, body });
const headers = { authorization: 'Bearer secret', 'x-api-key': 'secret' };
const redirecting = (status, location) =>
  serve((request, response, body) =>
    request.url === '/' ? response.writeHead(status, { location }).end() : echo(request, response, body),
  );

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
])('a reply in %s is read', async (encoding, compress) => {
  const url = await serve((_request, response) =>
    response.writeHead(200, { 'content-encoding': encoding }).end(compress('héllo')),
  );
  expect(await (await fetch(url)).text()).toBe('héllo');
});

test('a POST follows a 307 within its origin, whole, and no other redirect', async () => {
  const post = async (status, location) =>
    fetch(await redirecting(status, location), { method: 'POST', headers, body: 'é' });
  expect(await (await post(307, '/moved')).json()).toMatchObject({ headers, body: 'é' });
  expect((await post(302, '/moved')).status).toBe(302);
  expect((await post(307, await serve(echo))).status).toBe(307);
  expect((await post(308, '/')).status).toBe(308);
});

test('a GET that is led to another origin leaves its headers behind', async () => {
  const seen = await (await fetch(await redirecting(302, await serve(echo)), { headers })).text();
  expect(seen).toContain('user-agent');
  expect(seen).not.toContain('secret');
});

test('a failure says whether the body was sent', async () => {
  const post = (url) => fetch(url, { method: 'POST', body: 'x' });
  await expect(post(`http://127.0.0.1:${await freePort()}`)).rejects.toMatchObject({
    sent: false,
    code: 'ECONNREFUSED',
  });
  await expect(post(await serve((_request, response) => response.destroy()))).rejects.toMatchObject({
    sent: true,
  });
});

test('a signal ends a request that has no reply, and a reply that has no end', async () => {
  const [silent, endless] = [new AbortController(), new AbortController()];
  const url = await serve((request, response) =>
    request.url === '/' ? silent.abort('enough') : response.write('more'),
  );
  await expect(fetch(url, { signal: silent.signal })).rejects.toBe('enough');
  const response = await fetch(`${url}/endless`, { signal: endless.signal });
  endless.abort();
  await expect(response.text()).rejects.toThrow('abort');
});

test("an inherited ANTHROPIC_BASE_URL does not say where the judge's key goes", async () => {
  vi.stubEnv('ANTHROPIC_BASE_URL', await serve(echo));
  // Stopped before it connects, so that the test stays on this machine.
  const route = vi.spyOn(dispatcher, 'dispatcherFor').mockRejectedValue(new Error('Stopped'));
  onTestFinished(() => {
    route.mockRestore();
    vi.unstubAllEnvs();
  });
  const question = { tool: { server: 's', name: 't', inputSchema: {} }, arguments: {} };
  await expect(
    askModel({ provider: 'anthropic', model: 'judge-1', apiKey: 'key' }, question),
  ).rejects.toThrow('Stopped');
  expect(String(route.mock.calls[0][0])).toBe('https://api.anthropic.com/v1/messages');
});
