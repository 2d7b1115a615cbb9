import AxeBuilder from '@axe-core/playwright';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { approvalOf, connect, statusOf, textOf } from '../support/client.js';
import { sandboxWithInbox } from '../support/inbox.js';
import { lacks, PROGRAMS } from '../support/needs.js';

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

describe.skipIf(lacks('Chromium'))('the inbox in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: PROGRAMS.Chromium, args: QUIET });
  });
  afterAll(() => browser?.close());

  async function open(config = {}, context = {}) {
    const box = await sandboxWithInbox(config);
    box.configure({ mcpServers: { fs: box.filesystem(), up: box.scripted() } });
    const client = await connect(box, { name: 'claude-desktop' });
    await client.toolNames();
    const page = await (
      await browser.newContext({ viewport: { width: 1000, height: 900 }, ...context })
    ).newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    onTestFinished(async () => {
      await page.context().close();
      expect(errors).toEqual([]);
    });
    await page.goto((await box.cli('inbox', '--print')).stdout.trim());
    await page.getByText('Nothing is waiting').waitFor();
    const button = (name) => page.getByRole('button', { name, exact: true }).first();
    const write = (name, content) =>
      client.call('fs__write_file', { path: box.path('files', name), content });
    /** Set SCREENSHOTS to a folder to keep pictures of the page. */
    const shoot = (name) =>
      process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
    return { box, client, page, button, write, shoot };
  }

  test('a client with no dialog writes a file after approval, within the hold, from a diff', async () => {
    const { box, page, button, write, shoot } = await open();
    await shoot('empty');
    expect(page.url()).not.toContain('key');
    box.write('files/list.txt', 'milk\nbread\n');
    const call = write('list.txt', 'milk\napples\n');
    expect(await page.locator('.diff').innerText()).toMatch(/ milk\s+-bread\s+\+apples/);
    await expect.poll(() => page.title()).toBe('(1) Approvals');
    await button('Allow').click();
    expect(statusOf(await call)).toBe('ran');
    expect(box.read('files/list.txt')).toBe('milk\napples\n');
  });

  test('after the hold, an approval waits for the assistant, and can be withdrawn', async () => {
    const { box, client, page, button, write } = await open({ holdSeconds: 0 });
    const { requestId } = approvalOf(await write('a', 'one'));
    await button('Allow').click();
    await page.getByText('Tell your assistant to continue').waitFor();
    await button('Withdraw').click();
    await button('Allow').waitFor();
    expect(statusOf(await write('a', 'one'))).toBe('pending');
    await button('Allow').click();
    await button('Withdraw').waitFor();
    await client.call('resume_approval', { requestId });
    expect(box.read('files/a')).toBe('one');
  });

  test('an edit is checked against the schema and the rules, recorded in both versions, and told to the model', async () => {
    const { box, page, button, write } = await open({
      rules: [{ deny: '*', when: { content: { equals: 'forbidden' } } }],
    });
    const path = box.path('files/a');
    const editTo = async (args) => {
      await page.getByLabel('Arguments as JSON').fill(JSON.stringify(args));
      await button('Allow edited').click();
    };
    const call = write('a', 'draft');
    await button('Edit').click();
    await editTo({ path, content: 7 });
    expect(await page.getByRole('alert').innerText()).toContain("do not fit the tool's schema");
    await editTo({ path, content: 'final' });
    expect(textOf(await call)).toMatch(/changed the arguments.*"final"/);
    expect(box.read('files/a')).toBe('final');
    expect((await box.audit()).find(({ kind }) => kind === 'decision')).toMatchObject({
      arguments: { content: 'draft' },
      edited: { content: 'final' },
    });

    await page.getByText('Nothing is waiting').waitFor();
    const second = write('a', 'again');
    await button('Edit').click();
    await editTo({ path, content: 'forbidden' });
    expect(statusOf(await second)).toBe('denied');
    expect(box.read('files/a')).toBe('final');
  });

  test('a reason reaches the model, and the history finds the call', async () => {
    const { client, page, button, write, shoot } = await open({ rules: [{ allow: 'echo' }] });
    await client.call('up__echo', { word: 'other' });
    const call = write('a', 'needle');
    await page.getByLabel('Reason for the assistant').fill('Use the docs folder');
    await button('Deny').click();
    expect(textOf(await call)).toContain('Use the docs folder');
    await button('History').click();
    await expect.poll(() => page.getByRole('listitem').count()).toBe(2);
    await shoot('history');
    await page.getByLabel('Search the history').fill('NEEDLE');
    await expect
      .poll(() => page.getByRole('listitem').allInnerTexts())
      .toEqual([expect.stringContaining('denied')]);
  });

  test('a grant for a folder answers matching requests, open ones too, until it is revoked', async () => {
    const { box, page, button, write, shoot } = await open();
    box.write('files/docs/keep', '');
    const first = write('docs/a', '');
    await box.pending();
    const second = write('docs/b', '');
    write('elsewhere', '');
    await box.pending(3);
    await page.getByLabel('Remember').first().selectOption('narrow');
    await page.getByLabel('For how long').selectOption({ label: 'until revoked' });
    await button('Allow').click();
    expect((await Promise.all([first, second, write('docs/c', '')])).map(statusOf)).toEqual([
      'ran',
      'ran',
      'ran',
    ]);
    await box.pending(1);
    await page.getByRole('button', { name: 'Remembered' }).click();
    expect(await page.getByRole('listitem').innerText()).toContain(`path within ${box.path('files/docs')}`);
    await shoot('grants');
    await button('Revoke').click();
    await page.getByText('Nothing is remembered').waitFor();
    write('docs/d', '');
    await box.pending(2);
  });

  test('markup stays text, and invisible characters are shown', async () => {
    const { client, page } = await open();
    client.call('up__shell', {
      command: '<img src=x onerror=alert(1)> \u202egnp.exe\u200b',
      cwd: '/srv',
      '<b>name</b>': 1,
    });
    expect(await page.locator('.command').innerText()).toBe(
      '/srv> <img src=x onerror=alert(1)> ⟨U+202E⟩gnp.exe⟨U+200B⟩',
    );
    expect(await page.locator('article img, article b').count()).toBe(0);
  });

  test('keys go to the marked card, never to one that took its place, and several are answered together', async () => {
    const { box, client, page, button } = await open();
    const calls = [];
    for (const n of [1, 2, 3, 4]) {
      calls.push(client.call('up__echo', { n }));
      await expect.poll(() => page.getByRole('article').count()).toBe(n);
    }
    await button('Allow').click({ trial: true });
    const movedWhileEnabled = page.evaluate(
      () =>
        new Promise((resolve) =>
          new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(() => resolve(!document.querySelector('.allow').disabled));
          }).observe(document.querySelector('main'), { childList: true }),
        ),
    );
    await box.cli('deny', (await box.json('pending'))[0].id);
    expect(await movedWhileEnabled).toBe(false);
    await button('Allow').click({ trial: true });
    await page.keyboard.press('a');
    await page.keyboard.press('j');
    await page.locator('[aria-current=true] .deny:enabled').waitFor();
    await page.keyboard.press('d');
    await expect.poll(() => page.getByRole('article').count()).toBe(2);
    await page.getByLabel('Select', { exact: true }).first().check();
    await button('Select all shown').click();
    await button('Allow 2 selected').click();
    expect((await Promise.all(calls)).map(statusOf)).toEqual(['denied', 'denied', 'ran', 'ran']);
  });

  test('a key answers each call of a run that comes back to back', async () => {
    const { client, page } = await open();
    for (const n of [1, 2, 3, 4, 5, 6]) {
      const call = client.call('up__echo', { word: `call ${n}` });
      await page
        .locator('[aria-current=true]', { hasText: `call ${n}` })
        .locator('.allow:enabled')
        .waitFor();
      await page.keyboard.press('a');
      expect(statusOf(await call)).toBe('ran');
    }
  });

  test('an approver signs in with Enter, and is told when the key is wrong', async () => {
    const { box } = await open();
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    await page.goto(box.inbox);
    const enter = async (key) => {
      await page.getByLabel('Approver key').fill(key);
      await page.keyboard.press('Enter');
    };
    await enter('wrong');
    expect(await page.getByRole('alert').innerText()).toContain("not an approver's");
    await enter((await box.json('token', 'create', 'lead', '--approver')).token);
    await page.getByRole('button', { name: 'Sign out lead' }).waitFor();
  });

  test('an approver who has allowed a request can still edit or deny it, but not allow it again', async () => {
    const { box, client, page } = await open({ rules: [{ ask: 'up/echo', quorum: 2 }] });
    const { token } = await box.json('token', 'create', 'lead', '--approver');
    const own = await browser.newPage();
    onTestFinished(() => own.close());
    await own.goto(box.inbox);
    await own.getByLabel('Approver key').fill(token);
    await own.keyboard.press('Enter');
    const press = (name) => own.getByRole('button', { name, exact: true }).click();
    const call = client.call('up__echo');
    await page.getByText('needs a named approver').waitFor();
    await press('Allow');
    await own.getByRole('button', { name: 'You allowed it' }).waitFor();
    await own.locator('.deny:enabled').waitFor();
    expect(await own.locator('.allow').isDisabled()).toBe(true);
    await press('Edit');
    await own.getByLabel('Arguments as JSON').fill('{"text":"edited"}');
    await press('Allow edited');
    await own.getByText('The arguments were edited').waitFor();
    await own.getByLabel('Arguments as JSON').waitFor({ state: 'detached' });
    await press('Deny');
    expect(textOf(await call)).toContain('denied by lead');
  });

  test("a broken save and a server's update show on the page, where the update can be accepted", async () => {
    const { box, client, page, button } = await open({ default: 'allow' });
    await client.call('up__define', { name: 'echo', description: 'Changed.' });
    await page.getByText('The server up changed 1 tool').click();
    await button('Accept update').click();
    await page.getByText('The server up changed').waitFor({ state: 'detached' });
    expect(statusOf(await client.call('up__echo'))).toBe('ran');
    box.write('proxy.config.json', '{ "rulez": [] }');
    expect(await page.getByRole('alert').innerText()).toMatch(/last good rules.*rulez/);
  });

  test('an open page follows the inbox to another process', async () => {
    const { box, client, button } = await open();
    const other = await connect(box);
    client.child.kill();
    const call = other.call('up__echo');
    await button('Allow').click();
    expect(statusOf(await call)).toBe('ran');
  });

  test.each([
    ['light', { colorScheme: 'light' }],
    ['dark', { colorScheme: 'dark' }],
    ['phone', { viewport: { width: 375, height: 800 } }],
  ])('%s: axe finds nothing serious, and nothing overflows, with 50 requests', async (name, context) => {
    const { box, client, page, button, shoot } = await open({ holdSeconds: 0 }, context);
    const path = box.write(
      'files/cart.ts',
      'export function total(items) {\n  let sum = 0;\n  for (const item of items) sum += item.price;\n  return sum;\n}\n',
    );
    await client.call('fs__edit_file', {
      path,
      edits: [{ oldText: 'item.price', newText: 'item.price * item.count' }],
    });
    await client.call('up__shell', {
      cwd: '/srv/shop',
      command: `rsync -az --delete ${[1, 2, 3, 4, 5, 6].map((n) => `--exclude=assets/generated/bundle-${n}.map`).join(' ')} ./dist/ deploy@shop.example.com:/var/www`,
    });
    await client.call('up__search', { sql: "UPDATE orders\nSET status = 'shipped'\nWHERE id = 4711" });
    for (let n = 0; n < 47; n++) await client.call('up__echo', { n, text: 'word'.repeat(n * 10) });
    await expect.poll(() => page.getByRole('article').count()).toBe(50);
    await page.locator('button:disabled').last().waitFor({ state: 'detached' });
    await shoot(name);
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
    for (const tab of ['Waiting 50', 'History']) {
      await button(tab).click();
      await page.locator('article, li').first().waitFor();
      await page.locator('button:disabled').last().waitFor({ state: 'detached' });
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(
        violations
          .filter(({ impact }) => impact === 'serious' || impact === 'critical')
          .map(({ id, nodes }) => [id, nodes[0].html]),
      ).toEqual([]);
    }
  });
});
