import { chmodSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { notifierFor } from '../../src/base/system/notify.js';
import { accept, approvalOf, connect, statusOf } from '../support/client.js';
import { json, serve, statusWith } from '../support/http.js';
import { inboxApi, sandboxWithInbox } from '../support/inbox.js';
import { until } from '../support/sandbox.js';

test('reading and answering need the key, and a foreign Host, Origin or frame gets nothing', async () => {
  const box = await sandboxWithInbox({ holdSeconds: 0 });
  const { requestId } = approvalOf(await (await connect(box)).call('write'));
  expect((await inboxApi(box, 'state')).requests).toHaveLength(1);
  const hello = await (await fetch(`${box.inbox}/api/hello`)).json();
  const reflected = await (await fetch(`${box.inbox}/api/hello?nonce=${hello.challenge}`)).json();
  for (const key of ['wrong', requestId, reflected.proof]) {
    for (const path of ['state', 'requests', 'history', 'events'])
      expect((await inboxApi(box, path, undefined, key)).http).toBe(401);
    expect(
      (await inboxApi(box, `requests/${requestId}/answer`, { allow: true, revision: 1 }, key)).http,
    ).toBe(401);
  }
  for (const headers of [{ host: 'rebound.test' }, { origin: 'http://127.0.0.1:1' }, { origin: 'null' }])
    expect(await statusWith(box.inbox, headers)).toBe(403);
  expect((await fetch(box.inbox)).headers.get('content-security-policy')).toMatch(
    /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  );
  expect(await box.pending()).toHaveLength(1);
});

test('when the proxy that serves the inbox stops, another takes over at the same address', async () => {
  const box = await sandboxWithInbox();
  const first = await connect(box);
  await until(() => first.child.log.includes('Serving the inbox'));
  const second = await connect(box);
  const call = second.call('write');
  const [{ id }] = await box.pending();
  first.child.kill('SIGKILL');
  await until(() => second.child.log.includes('Serving the inbox'));
  await inboxApi(box, `requests/${id}/answer`, { allow: true, revision: 1 });
  expect(statusOf(await call)).toBe('ran');
});

test('a port held by another program does not stop the proxy, and is never given the key', async () => {
  const box = await sandboxWithInbox({ holdSeconds: 0, inbox: { notify: true } });
  let heard = '';
  await serve((request, response, body) => {
    heard += JSON.stringify([request.url, request.headers, body]);
    json(response, { proof: 'made up', tabs: 0 });
  }, box.config.inbox.port);
  box.env.PATH = '';
  const client = await connect(box);
  expect(statusOf(await client.call('write'))).toBe('pending');
  await until(() => client.child.log.includes("not served by this user's inbox"));
  expect(await box.cli('inbox', '--print')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('held by another program'),
  });
  expect(heard).toContain('hello');
  expect(heard).not.toContain(readFileSync(`${box.state}/inbox.key`, 'utf8'));
});

describe.runIf(process.platform === 'linux')('getting attention', () => {
  async function withDesktop() {
    const box = await sandboxWithInbox({ holdSeconds: 0, inbox: { notify: true } });
    for (const name of ['notify-send', 'browser'])
      chmodSync(
        box.write(`bin/${name}`, `#!/bin/sh\nprintf '%s|' "$@" >> ${box.path(`${name}.log`)}\n`),
        0o755,
      );
    Object.assign(box.env, { PATH: `${box.path('bin')}:${box.env.PATH}`, BROWSER: box.path('bin/browser') });
    return box;
  }

  test('a burst brings one notification, and opens the inbox with a ticket that works once', async () => {
    const box = await withDesktop();
    const dialog = await connect(box, { args: ['--hold', '50'], answer: () => accept('allow') });
    await dialog.call('search');
    const clients = await Promise.all([1, 2].map(() => connect(box, { name: '$(id) <b>' })));
    for (const client of clients) await Promise.all([1, 2, 3].map((n) => client.call('write', { n })));
    const [, ticket] = await until(() => /#ticket=([\w-]+)\|$/.exec(box.read('browser.log') ?? ''));
    await box.pending(3);
    expect(box.read('notify-send.log')).toBe(
      '--app-name=mcp-approval-proxy|--|Approval needed|$(id) &lt;b&gt; wants to call up/write|',
    );
    const redeem = async () =>
      (await fetch(`${box.inbox}/api/ticket`, { method: 'POST', body: ticket })).status;
    expect([await redeem(), await redeem()]).toEqual([200, 401]);
  });

  test('the inbox command serves the page when no proxy does', async () => {
    const box = await withDesktop();
    box.spawn(['inbox']);
    await until(() => box.read('browser.log'));
    expect(await inboxApi(box, 'state')).toMatchObject({ http: 200, requests: [] });
  });
});

test.each(['darwin', 'win32'])('on %s the text of a notification is never part of the script', (platform) => {
  const { args, env } = notifierFor(platform, '" & do evil');
  expect([...args, ...Object.values(env ?? {})].filter((word) => word.includes('evil'))).toEqual([
    '" & do evil',
  ]);
});
