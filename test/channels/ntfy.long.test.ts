import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { sqliteStore } from '../faults/stores/sqlite.mjs';
import { approvalOf, connect, statusOf } from '../support/client.js';
import { HookBox } from '../support/hooks.js';
import { inboxApi, sandboxWithInbox } from '../support/inbox.js';
import { lacks } from '../support/needs.js';
import { Sandbox, until } from '../support/sandbox.js';
import { labelsOf, ntfyServer, press } from './ntfy-server.js';

async function open({ box = new Sandbox(), entry = {}, config = {}, ...options } = {}) {
  const server = await ntfyServer(options);
  box.configure({
    holdSeconds: 0,
    channels: { phone: { type: 'ntfy', url: server.url, token: server.token, ...entry } },
    ...config,
  });
  const [{ topic }] = await box.json('channels');
  const client = await connect(box);
  const ask = async (args) => approvalOf(await client.call('echo', args)).requestId;
  const answers = async () =>
    (await box.audit()).filter(({ kind }) => kind === 'answer').map(({ id, status }) => [id, status]);
  return { server, box, topic, client, ask, answers, shown: (count) => server.shown(topic, count) };
}

describe.skipIf(lacks('ntfy'))('the ntfy channel', () => {
  test('three proxies on a private server send one notification, and one press makes one run', async () => {
    const { server, box, topic, client, shown } = await open({
      isPrivate: true,
      config: { holdSeconds: 50 },
    });
    const clients = [client, await connect(box), await connect(box)];
    const calls = clients.map((one) => one.call('echo', { text: 'hello' }, { _meta: { progressToken: 1 } }));
    await Promise.all(clients.map((one) => one.notified('notifications/progress')));
    const [message] = await shown(1);
    expect(message).toMatchObject({
      title: 'test-client wants to call up/echo',
      message: expect.stringContaining('text: hello'),
    });
    const [{ expiresAt }] = await box.pending();
    expect(Date.parse(expiresAt) - Date.now()).toBeGreaterThan(3000_000);
    await press(message, 'Allow');
    expect((await Promise.all(calls)).map(statusOf).filter((status) => status === 'ran')).toHaveLength(1);
    await until(async () => (await server.events(topic, 'message_clear')).length > 0);
    expect([box.runs.length, (await server.events(topic)).length]).toEqual([1, 1]);
    expect(await box.audit()).toContainEqual(
      expect.objectContaining({ kind: 'answer', by: 'the user through phone' }),
    );
  });

  test("a waiting hook alone sends the card's plain line, and hears the answer", async () => {
    const server = await ntfyServer();
    const box = new HookBox({ strategy: 'web', channels: { phone: { type: 'ntfy', url: server.url } } });
    const [{ topic }] = await box.json('channels');
    const said = box.says('Bash', { command: 'git reset --hard' });
    const [message] = await server.shown(topic);
    expect(message.message).toMatch(/^Warning: This destroys data\.\nDiscards uncommitted changes/);
    await press(message, 'Allow');
    expect(await said).toBe('allow');
    expect(await server.events(topic, 'message_clear')).toHaveLength(1);
  });

  test('a replayed, forged or outdated button does nothing', async () => {
    const { box, client, ask, answers, shown } = await open({ box: await sandboxWithInbox() });
    const first = await ask({ n: 1 });
    const [used] = await shown(1);
    await press(used, 'Allow');
    await box.pending(0);
    expect(statusOf(await client.call('echo', { n: 1 }))).toBe('ran');

    const second = await ask({ n: 1 });
    const [, outdated] = await shown(2);
    await box.cli('approve', second);
    await inboxApi(box, `requests/${second}/withdraw`, {});
    const [, , current] = await shown(3);
    for (const label of ['Allow', 'Deny'])
      for (const message of [used, outdated]) await press(message, label);
    for (const body of [second, current.sequence_id, '0'.repeat(32), 'null', '{"allow":true}'])
      await press(current, 'Allow', { body });
    // Presses are heard in order, so this one shows that the others have been.
    const third = await ask({ n: 3 });
    await press((await shown(4))[3], 'Deny');
    await until(async () => (await answers()).some(([id]) => id === third));
    expect(await answers()).toEqual([
      [first, 'approved'],
      [second, 'approved'],
      [second, 'withdrawn'],
      [third, 'denied'],
    ]);
    expect(box.runs).toHaveLength(1);
  });

  test('an answer given while no proxy runs is not lost', async () => {
    const { server, box, topic, client, ask, shown } = await open();
    await ask({ n: 1 });
    const [message] = await shown(1);
    await box.pending();
    client.child.kill('SIGKILL');
    await once(client.child, 'close');
    await press(message, 'Allow');
    const next = await connect(box.configure({ holdSeconds: 50 }));
    expect(statusOf(await next.call('echo', { n: 1 }))).toBe('ran');
    expect(await server.events(topic)).toHaveLength(1);
  });

  test('a notification is cleared though the store failed just as it went out', async () => {
    const { server, box, topic, ask, shown } = await open();
    await sqliteStore(box.folder).whileFailing('update', 'postings', async () => {
      await ask({ n: 1 });
      await press((await shown(1))[0], 'Deny');
      await box.pending(0);
      await expect.poll(() => server.events(topic, 'message_clear')).toHaveLength(1);
    });
  });

  test('what is masked or cut can only be denied, and what needs a name has no buttons', async () => {
    const rules = [{ ask: 'echo', when: { n: { oneOf: [3] } }, approvers: ['lead'] }];
    const { box, ask, shown } = await open({ config: { rules, default: 'ask' } });
    await ask({ n: 1, login: { password: 'hunter2hunter2' } });
    await ask({ n: 2, text: '"é'.repeat(5000) });
    await ask({ n: 3 });
    const messages = await shown(3);
    expect(messages.map(labelsOf)).toEqual([['Deny'], ['Deny'], []]);
    expect(JSON.stringify(messages)).not.toContain('hunter2');
    await press(messages[0], 'Deny');
    await box.pending(2);
  });

  test('Allow is offered only where a push has room for all of the text, escapes and buttons counted', async () => {
    const { ask, shown } = await open({ isPrivate: true });
    const texts = ['a'.repeat(700), 'a'.repeat(1000), '&'.repeat(200), '"'.repeat(500), '語'.repeat(350)];
    for (const text of texts) await ask({ text });
    const [whole, ...cut] = await shown(texts.length);
    expect(labelsOf(whole)).toEqual(['Allow', 'Deny']);
    expect(whole.message).toContain(texts[0]);
    for (const one of cut) {
      expect(labelsOf(one)).toEqual(['Deny']);
      expect(one.message).toMatch(/…\n\nIt is too long to show whole/);
      expect(Buffer.byteLength(one.message)).toBeLessThan(1000);
    }
  });

  test("a secret file's text is not sent, so its call can only be denied", async () => {
    const { ask, shown } = await open();
    await ask({ path: '/srv/.env', content: 'COLOUR=damsonplum' });
    const [one] = await shown(1);
    expect(labelsOf(one)).toEqual(['Deny']);
    expect(one.message).toContain('path: /srv/.env\ncontent: [withheld]');
  });

  test('a server that is down is reported, and a burst is summed up when it is back', async () => {
    const { server, box, topic, ask, shown } = await open();
    await server.down();
    for (let n = 0; n < 12; n++) await ask({ n });
    expect(JSON.stringify((await box.json('doctor')).problems)).toMatch(
      /phone.* is not working.*ECONNREFUSED/,
    );
    await server.up();
    const messages = await shown(6);
    expect(messages.map(({ title }) => title).slice(4)).toEqual([
      'test-client wants to call up/echo',
      '7 more requests waiting',
    ]);
    await press(messages[0], 'Deny');
    expect((await shown(7))[6].message).toContain('n: 5');
    expect(await box.json('doctor')).toMatchObject({ ok: true });
    expect(await server.events(topic)).toHaveLength(7);
  });

  test("nothing is sent before afterSeconds, nor another config's request, and a trial is", async () => {
    const { server, box, topic, ask, shown } = await open({ entry: { afterSeconds: 3600 } });
    await ask({ n: 1 });
    const other = box.write('other.json', JSON.stringify({ ...box.config, channels: {} }));
    await (await connect(box, { args: ['--config', other] })).call('echo', { n: 2 });
    box.configure({ channels: { phone: { type: 'ntfy', url: server.url } } });
    await shown(1);
    await ask({ n: 3 });
    await shown(2);
    expect(await box.cli('channels', 'test', 'phone')).toMatchObject({ code: 0 });
    expect((await server.events(topic)).map(({ message }) => message.split('\n').at(-1))).toEqual([
      'n: 1',
      'n: 3',
      'Requests will come here.',
    ]);
    expect(await box.cli('channels', 'test', 'fone')).toMatchObject({ code: 2 });
  });
});
