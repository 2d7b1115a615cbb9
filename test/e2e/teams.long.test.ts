import { generateKeyPair, UnsecuredJWT } from 'jose';
import { describe, expect, test } from 'vitest';
import { accept, approvalOf, ScriptedClient, statusOf, textOf } from '../support/client.js';
import { inboxApi, sandboxWithInbox } from '../support/inbox.js';
import { startIssuer } from '../support/issuer.js';
import { Sandbox } from '../support/sandbox.js';

const as = (url, token, options = {}) =>
  new ScriptedClient({ era: 'modern', headers: { authorization: `Bearer ${token}` }, ...options })
    .overHttp(url)
    .open();
const tokenOf = async (box, ...args) => (await box.json('token', 'create', ...args)).token;

test('a JWT names its caller; a missing, expired, wrong-audience, foreign or unsigned one is refused', async () => {
  const { issuer, claims, sign, auth } = await startIssuer();
  const foreign = await generateKeyPair('ES256');
  const box = new Sandbox({
    auth,
    default: 'deny',
    rules: [{ allow: 'echo', callers: 'ana' }],
  });
  const { url } = await box.serveHttp();

  expect(statusOf(await (await as(url, await sign({}))).call('echo'))).toBe('ran');
  expect(statusOf(await (await as(url, await sign({ sub: 'bo' }), { name: 'ana' })).call('echo'))).toBe(
    'denied',
  );
  const bad = [
    sign({ exp: claims.exp - 1200 }),
    sign({ exp: undefined }),
    sign({ aud: 'other' }),
    sign({ iss: 'other' }),
    sign({}, foreign.privateKey),
    new UnsecuredJWT(claims).encode(),
    'a.b.c',
    'junk',
  ];
  for (const token of bad) await expect(as(url, await token)).rejects.toMatchObject({ status: 401 });
  const challenge = (await fetch(url, { method: 'POST' })).headers.get('www-authenticate');
  expect(await (await fetch(/resource_metadata="(.+)"/.exec(challenge)[1])).json()).toMatchObject({
    resource: url,
    authorization_servers: [issuer],
  });
});

test("a token is kept as a hash, opens no inbox, and reaches no other caller's request or MCP session", async () => {
  const box = await sandboxWithInbox({ auth: { tokens: true }, holdSeconds: 0 });
  const [ana, bo, approver] = [
    await tokenOf(box, 'ana'),
    await tokenOf(box, 'bo'),
    await tokenOf(box, 'cy', '--approver'),
  ];
  expect(box.read('state/store.db')).not.toContain(ana);
  const { url } = await box.serveHttp();
  const [first, second] = await Promise.all([ana, bo].map((token) => as(url, token, { era: 'legacy' })));
  const { requestId } = approvalOf(await first.call('write'));
  expect((await inboxApi(box, 'state', undefined, ana)).http).toBe(401);
  await expect(as(url, approver)).rejects.toMatchObject({ status: 401 });
  await inboxApi(
    box,
    `requests/${requestId}/answer`,
    { allow: true, revision: 1, remember: { scope: 'tool' } },
    approver,
  );

  expect(textOf(await second.call('resume_approval', { requestId }))).toContain('no approval request');
  expect(statusOf(await second.call('write'))).toBe('pending');
  second.session = first.session;
  await expect(second.call('write')).rejects.toMatchObject({ status: 404 });
  expect(box.runs).toEqual([]);
  await box.cli('token', 'revoke', 'ana');
  await expect(first.call('write')).rejects.toMatchObject({ status: 401 });
});

test("revoking an approver ends their grants and the approvals that those gave, and nobody else's", async () => {
  const box = await sandboxWithInbox({ auth: { tokens: true }, holdSeconds: 0 });
  const client = await as((await box.serveHttp()).url, await tokenOf(box, 'bo'));
  await client.call('write', { path: 'waiting' });
  for (const [name, tool] of [
    ['bo', 'write'],
    ['cy', 'echo'],
  ]) {
    const { requestId } = approvalOf(await client.call(tool));
    const answer = { allow: true, revision: 1, remember: { scope: 'tool' } };
    await inboxApi(box, `requests/${requestId}/answer`, answer, await tokenOf(box, name, '--approver'));
  }
  expect(statusOf(await client.call('write', { path: 'before' }))).toBe('ran');

  const { stdout } = await box.cli('token', 'revoke', 'bo', '--approver');
  for (const args of [{}, { path: 'waiting' }, { path: 'after' }])
    expect(statusOf(await client.call('write', args))).toBe('pending');
  expect(statusOf(await client.call('echo', { text: 'other' }))).toBe('ran');
  expect(stdout).toContain('Revoked 1 token and 1 grant.');
  await box.cli('token', 'create', 'cy');
  await box.cli('token', 'revoke', 'cy');
  expect(await box.json('grants')).toMatchObject([{ grantedBy: 'cy' }]);
});

describe('a rule with approvers and a quorum', () => {
  async function setUp() {
    const box = await sandboxWithInbox({
      auth: { tokens: true },
      holdSeconds: 0,
      rules: [{ ask: 'write', approvers: ['ana', 'bo', 'cy'], quorum: 2 }],
    });
    const keys = {};
    for (const name of ['ana', 'bo', 'cy', 'di']) keys[name] = await tokenOf(box, name, '--approver');
    const client = await as((await box.serveHttp()).url, await tokenOf(box, 'ana'), {
      answer: () => accept('allow'),
    });
    const write = () => client.call('write', { path: 'a' });
    const { requestId } = approvalOf(await write());
    const answer = (name, more = {}) =>
      inboxApi(box, `requests/${requestId}/answer`, { allow: true, revision: 1, ...more }, keys[name]);
    return { box, client, write, answer };
  }

  test('needs that many different people: never the caller, a dialog, a grant, an outsider or someone unnamed', async () => {
    const { box, client, write, answer } = await setUp();
    for (const name of ['ana', 'di', 'the owner']) expect((await answer(name)).http).toBe(409);
    expect((await answer('bo', { remember: { scope: 'tool' } })).http).toBe(409);
    expect([(await answer('bo')).status, (await answer('bo')).http, statusOf(await write())]).toEqual([
      'open',
      409,
      'pending',
    ]);
    expect([(await answer('cy')).status, statusOf(await write())]).toEqual(['approved', 'ran']);
    expect(client.questions).toEqual([]);
    expect((await box.audit('--status', 'approved')).at(-1).by).toBe('bo and cy');
  });

  test('starts the count again after an edit', async () => {
    const { box, write, answer } = await setUp();
    await answer('bo');
    expect((await answer('cy', { argumentsText: '{"path":"b"}' })).status).toBe('open');
    expect((await answer('bo')).error).toContain('changed after it was shown');
    expect((await box.cli('approve', (await box.pending())[0].id)).stderr).toContain('were edited');
    expect((await answer('bo', { revision: 2 })).status).toBe('approved');
    expect(textOf(await write())).toContain('{"path":"b"}');
  });

  test.each([[['bo']], [['bo', 'cy']]])(
    'no longer counts a revoked approver, once %j have allowed',
    async (names) => {
      const { box, write, answer } = await setUp();
      for (const name of names) await answer(name);
      await box.cli('token', 'revoke', 'bo', '--approver');
      await answer('cy', { revision: (await box.pending())[0].revision });
      expect([statusOf(await write()), box.runs]).toEqual(['pending', []]);
      expect((await box.audit('--status', 'seconded'))[0].by).toBe('bo');
    },
  );

  test('ends with one refusal', async () => {
    const { write, answer } = await setUp();
    await answer('bo');
    await answer('cy', { allow: false });
    expect(textOf(await write())).toContain('denied by cy');
  });
});
