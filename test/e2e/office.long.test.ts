import { describe, expect, test } from 'vitest';
import { connect, statusOf, textOf } from '../support/client.js';
import { json } from '../support/http.js';
import { sandboxWithInbox } from '../support/inbox.js';
import { startIssuer } from '../support/issuer.js';
import { lacks } from '../support/needs.js';
import { guardedServer } from '../support/oauth.js';
import { behindProxy } from '../support/office.js';
import { remote } from '../support/remote.js';
import { Sandbox } from '../support/sandbox.js';

describe.skipIf(lacks('tinyproxy') || lacks('openssl'))('behind a forward proxy, with a private CA', () => {
  async function setUp(config = { default: 'allow' }) {
    const box = new Sandbox(config);
    return { box, ...(await behindProxy(box)) };
  }

  test('a remote server is signed in to, called and its token renewed, all through the proxy', async () => {
    const { box, serveTls, routes } = await setUp();
    const server = await guardedServer(box, serveTls);
    expect(await server.login()).toMatchObject({ code: 0 });
    const client = await connect(box);
    expect(statusOf(await client.call('echo'))).toBe('ran');
    server.access_token = 'expired';
    expect(statusOf(await client.call('echo'))).toBe('ran');
    expect([server.refreshes, [...routes]]).toEqual([1, ['proxy']]);
  });

  test("a webhook, a model and an issuer's keys are reached through it", async () => {
    const { box, serveTls, routes } = await setUp({});
    const { sign, auth } = await startIssuer(serveTls);
    const url = await serveTls((_request, response) => json(response, { status: 'approved' }));
    const message = { role: 'assistant', content: '{"decision":"allow","reason":"Fine."}' };
    const baseUrl = await serveTls((_request, response) =>
      json(response, { choices: [{ finish_reason: 'stop', message }] }),
    );
    box.configure({
      auth,
      strategies: {
        service: { type: 'webhook', url, secret: `whsec_${btoa('s'.repeat(32))}` },
        judge: { type: 'ai', provider: 'openai-compatible', model: 'judge-1', baseUrl },
      },
      rules: [
        { ask: 'echo', via: 'service' },
        { ask: 'search', via: 'judge' },
      ],
    });
    const client = await connect(box, {
      transport: 'http',
      headers: { authorization: `Bearer ${await sign({})}` },
    });
    expect([statusOf(await client.call('echo')), statusOf(await client.call('search'))]).toEqual([
      'ran',
      'ran',
    ]);
    expect([...routes]).toEqual(['proxy']);
  });

  test('a plain server elsewhere is asked for by its whole address, with no tunnel', async () => {
    const box = new Sandbox({ default: 'allow' });
    const { origin } = await remote(box);
    const { requests } = await behindProxy(box, `Upstream http ${new URL(origin).host} "mcp.office.test"`);
    box.configure({ mcpServers: { remote: { url: 'http://mcp.office.test/mcp' } } });
    expect(statusOf(await (await connect(box)).call('act'))).toBe('ran');
    await expect.poll(() => requests().join()).toContain('POST http://mcp.office.test/mcp');
  });

  test('a host in NO_PROXY is reached directly', async () => {
    const { box, serveTls, routes } = await setUp();
    box.env.NO_PROXY = '.corp.test, localhost';
    await remote(box, {}, { listen: serveTls });
    expect(statusOf(await (await connect(box)).call('act'))).toBe('ran');
    expect([...routes]).toEqual(['direct']);
  });

  test('the inbox and a plain server on this machine are never reached through it', async () => {
    const box = await sandboxWithInbox({ default: 'allow' });
    const { requests } = await behindProxy(box);
    await remote(box);
    expect(statusOf(await (await connect(box)).call('act'))).toBe('ran');
    expect((await box.json('doctor')).problems).toEqual([]);
    expect(requests()).toEqual([]);
  });

  test.each([
    ['an unknown CA', (env) => ({ ...env, NODE_EXTRA_CA_CERTS: '' }), /NODE_EXTRA_CA_CERTS/],
    [
      'a wrong password',
      (env) => ({ ...env, HTTPS_PROXY: env.HTTPS_PROXY.replace('ana', 'bo') }),
      /Proxy response \(40[17]\)/,
    ],
    [
      'a proxy of another kind',
      (env) => ({ ...env, HTTPS_PROXY: env.HTTPS_PROXY.replace('http', 'ftp') }),
      /HTTPS_PROXY is not/,
    ],
  ])('%s is named, and nothing ran', async (_name, change, cause) => {
    const { box, serveTls, routes } = await setUp();
    await remote(box, {}, { listen: serveTls });
    box.env = change(box.env);
    const client = await connect(box);
    const text = textOf(await client.call('act'));
    expect(text).toMatch(/^Nothing ran/);
    expect(text).toMatch(cause);
    expect(text + client.child.log).not.toContain('proxy-password');
    expect([...routes]).toEqual([]);
  });

  test('a call whose tunnel is cut may have run, and is not sent again', async () => {
    const { box, serveTls } = await setUp();
    const server = await remote(
      box,
      { 'tools/call': ({ response }) => response.destroy() },
      { listen: serveTls },
    );
    expect(textOf(await (await connect(box)).call('act'))).toContain('may have run');
    expect(server.sent('tools/call')).toHaveLength(1);
  });
});

test("a configured server gets the proxy and CA variables and Windows' folders, and still no other", async () => {
  const box = new Sandbox({ default: 'allow' });
  const passed = {
    https_proxy: 'http://127.0.0.1:1',
    NO_PROXY: 'localhost',
    SSL_CERT_FILE: 'ca.pem',
    REQUESTS_CA_BUNDLE: 'ca.pem',
    ProgramData: 'C:\\ProgramData',
    'ProgramFiles(x86)': 'C:\\Program Files (x86)',
  };
  Object.assign(box.env, passed, { PROXY_TOKEN: 'secret' });
  const { env } = await (await connect(box)).callJson('about');
  expect(env).toMatchObject(passed);
  expect(env).not.toHaveProperty('PROXY_TOKEN');
});
