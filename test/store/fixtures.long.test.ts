import { describe, expect, test } from 'vitest';
import { STORE_VERSION } from '../../src/store/migrations.js';
import { approvalOf, ScriptedClient, statusOf, textOf } from '../support/client.js';
import { inboxApi } from '../support/inbox.js';
import { onBothStores } from '../support/stores.js';
import { FixtureBox } from './fixtures/box.js';
import { restore } from './fixtures/files.js';
import { expectGrantsToHold, VERSIONS } from './fixtures/format-1.js';
import { hookOnRead, withPhone } from './fixtures/format-2.js';

const FORMATS = Array.from({ length: STORE_VERSION }, (_, index) => index + 1);

onBothStores((newLocation) => {
  /** Ten minutes after it was written, under the config that it was written with. */
  async function open(format) {
    const location = await newLocation();
    const notes = await restore(format, location);
    const { config } = await import(`./fixtures/format-${format}.ts`);
    const box = await new FixtureBox(location, config).withInbox();
    box.setVersions(VERSIONS);
    box.setClock(10);
    return { box, ...notes };
  }

  describe.each(FORMATS)('in a store that was written in format %i', (format) => {
    test('requests can be answered, and each answer is good for one call', async () => {
      const { box, requests, tokens } = await open(format);
      await box.asCaller('agent', async (attempt, client) => {
        const mail = (to) => client.call('mail', { to });
        expect(approvalOf(await mail('open'))).toMatchObject({ status: 'pending', requestId: requests.open });
        expect((await box.cli('approve', requests.open)).code).toBe(0);
        expect(textOf(await mail('denied'))).toContain('Not today.');
        expect(statusOf(await mail('spent'))).toBe('pending');
        for (const to of ['open', 'approved', 'edited'])
          expect([statusOf(await mail(to)), statusOf(await mail(to))], to).toEqual(['ran', 'pending']);

        const allow = (key) =>
          inboxApi(box, `requests/${requests.seconded}/answer`, { allow: true, revision: 1 }, key);
        expect((await allow(tokens.ana)).error).toContain('It needs someone else');
        expect(await attempt('deploy')).toBe('pending');
        expect(await allow(tokens.ben)).toMatchObject({ status: 'approved' });
        expect([await attempt('deploy'), await attempt('deploy')]).toEqual(['ran', 'pending']);
      });
      expect(box.runs.map(({ name, args }) => args.to ?? name)).toEqual([
        'open',
        'approved',
        'someone else',
        'deploy',
      ]);
    });

    test('grants cover what they did and no more, and they and approvals end on time', async () => {
      const { box } = await open(format);
      await expectGrantsToHold(box);
      box.setClock(90);
      await box.asCaller('agent', async (attempt) => {
        expect(await attempt('list', { page: 2 })).toBe('pending');
        expect(await attempt('mail', { to: 'approved' })).toBe('pending');
        expect(await attempt('search', { q: 'café' })).toBe('ran');
      });
    });

    test('pins catch changed tools only, limits go on counting, and the record goes on', async () => {
      const { box, record } = await open(format);
      expect(await box.json('audit', 'verify')).toEqual({ ok: true, ...record });
      // Changed before today's code first sees the server, so only the stored pin can tell.
      box.setVersions({ ...VERSIONS, read: 2 });
      await box.asCaller('agent', async (attempt) => {
        const outcomes = [];
        for (const tool of ['steady', 'updated', 'drifted', 'read', 'ping', 'ping'])
          outcomes.push(await attempt(tool));
        expect(outcomes).toEqual(['ran', 'ran', 'pending', 'pending', 'ran', 'pending']);
        expect((await inboxApi(box, 'history?search=wipe')).rows).toMatchObject([{ state: 'refused' }]);
      });
      // Six decisions and three outcomes.
      expect(await box.json('audit', 'verify', '--head', record.head)).toMatchObject({
        ok: true,
        rows: record.rows + 9,
      });
    });

    test('tokens sign in unless revoked, and the sign-in to a remote server is used', async () => {
      const { box, tokens, signIn } = await open(format);
      Object.assign(await box.guardedServer(), signIn);
      const { url } = await box.serveHttp();
      const connectWith = (token) =>
        new ScriptedClient({ era: 'modern', headers: { authorization: `Bearer ${token}` } })
          .overHttp(url)
          .open();
      expect(statusOf(await (await connectWith(tokens.caller)).call('echo'))).toBe('ran');
      await expect(connectWith(tokens.revokedCaller)).rejects.toMatchObject({ status: 401 });
      const signInWith = (key) => inboxApi(box, 'state', undefined, key);
      expect(await signInWith(tokens.ana)).toMatchObject({ http: 200, approver: 'ana' });
      expect(await signInWith(tokens.revokedApprover)).toMatchObject({ http: 401 });
    });
  });

  describe.each(FORMATS.slice(1))('of what came with format 2, in a store of format %i', (format) => {
    test('a grant by effects, a budget and a conversation’s label hold', async () => {
      const { box } = await open(format);
      await box.asCaller('builder', async (attempt) => {
        expect(await attempt('read')).toBe('ran');
        expect(await attempt('run', { command: 'curl https://example.com/b' })).toBe('ran');
        expect(await attempt('run', { command: 'curl https://example.org/a' })).toBe('pending');
        expect(await attempt('pay', { amount: 39.6 })).toBe('pending');
        expect(await attempt('pay', { amount: 39.5 })).toBe('ran');
      });
      expect(await box.asCaller('reader', (attempt) => attempt('read'))).toBe('pending');
    });

    test('a hook’s running call can end, and its conversation keeps its project', async () => {
      const { box } = await open(format);
      await hookOnRead(box, 'PostToolUse', '/srv/app', 'running');
      const [decision, outcome] = await box.audit('--tool', 'claude-code/Read');
      expect(outcome).toMatchObject({ kind: 'outcome', status: 'ok', id: decision.id });
      box.configure({ strategy: 'deny' });
      expect(await hookOnRead(box, 'PreToolUse', '/srv/other', 'outside')).toBe('deny');
      expect(await hookOnRead(box, 'PreToolUse', '/srv/app', 'inside')).toBe('allow');
    });

    test('a channel keeps its topic, and a button that it sent still answers', async () => {
      const { box, posting } = await open(format);
      const messages = await withPhone(box, [posting.allowKey]);
      expect(await box.json('channels')).toMatchObject([{ topic: posting.topic }]);
      await box.asCaller('traveller', (attempt) =>
        expect.poll(() => attempt('mail', { to: 'posted' })).toBe('ran'),
      );
      expect(messages).toEqual([]);
    });
  });

  test('a total of format 2 outlives an edit of its rule', async () => {
    const { box } = await open(2);
    box.configure({ rules: [{ allow: 'up/pay', limit: { sum: 'amount', max: 70, seconds: 3600 } }] });
    await box.asCaller('builder', async (attempt) => {
      expect(await attempt('pay', { amount: 9.6 })).toBe('pending');
      expect(await attempt('pay', { amount: 9.5 })).toBe('ran');
    });
  });
});
