import { describe, expect, test } from 'vitest';
import { connect, statusOf, textOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { ownerLink, useBrowser } from './browser.js';

const keyOf = async (box, name) => (await box.json('token', 'create', name, '--approver')).token;

async function enter(page, key) {
  await page.getByLabel('Approver key').fill(key);
  await page.keyboard.press('Enter');
}

describe.skipIf(lacks('Chromium'))('approvers', () => {
  const { open, visit } = useBrowser();

  test('a wrong key, a quoted one, and a used or cut link each get a message and the form', async () => {
    const { box } = await open();
    const key = await keyOf(box, 'lead');
    const { page, button } = await visit(box.inbox);
    for (const link of [ownerLink(box).slice(0, -5), `${box.inbox}/#ticket=used`, `${box.inbox}/#ke`]) {
      await page.goto('about:blank');
      await page.goto(link);
      await page.getByText('That sign-in link is cut short, used or out of date').waitFor();
      await page.getByLabel('Approver key').waitFor();
    }
    await enter(page, `“${key}”`);
    await page.getByText('That is not a key').waitFor();
    await enter(page, 'wrong');
    await page.getByText("not an approver's").waitFor();
    await enter(page, ` ${key} `);
    await button('Sign out lead').waitFor();
    await page.goto(ownerLink(box).slice(0, -5));
    await page.getByText('That sign-in link').waitFor();
    await page.reload();
    await button('Sign out lead').waitFor();
  });

  test('signing out signs out every tab', async () => {
    const { box, page, button, ask } = await open();
    await ask('echo');
    const second = await visit(box.inbox, { context: page.context() });
    await second.button('Allow').waitFor();
    await button('Sign out').click();
    await second.page.getByText('Sign in to answer').waitFor();
    expect(await second.page.getByRole('article').count()).toBe(0);
  });

  test('with no proxy, the page says so wherever it is scrolled, and signing out still clears it', async () => {
    const { client, page, button, ask } = await open({ holdSeconds: 0 });
    for (const n of [1, 2, 3]) await ask('echo', { n, text: 'private\n'.repeat(25) });
    client.child.kill();
    const banner = page.getByText('Not connected');
    await banner.waitFor();
    for (const width of [390, 1280])
      for (const top of [0, 10_000]) {
        await page.setViewportSize({ width, height: 600 });
        await page.evaluate((y) => scrollTo(0, y), top);
        const { y, height } = await banner.boundingBox();
        expect([y >= 0, y + height <= 600]).toEqual([true, true]);
      }
    await button('Sign out').click();
    await page.getByText('Sign in to answer').waitFor();
    expect(await page.locator('body').innerText()).not.toMatch(/private|Waiting/);
    await expect.poll(() => page.title()).toBe('Approvals');
  });

  test('a quorum says when it cannot be met, takes a key on its card, counts a person once, and names the last', async () => {
    const { box, page, card, button, ask } = await open({
      holdSeconds: 0,
      rules: [{ ask: 'echo', quorum: 2 }],
    });
    const [lead, twin] = await Promise.all([keyOf(box, 'lead'), keyOf(box, 'Lead')]);
    await ask('echo');
    expect(await card(0).innerText()).toMatch(/cannot be allowed yet: only lead can count/i);
    await enter(page, 'wrong');
    await card(0).getByText("not an approver's").waitFor();
    await enter(page, lead);
    await button('Allow').click();
    await button('You allowed it').waitFor();

    await page.goto(`${box.inbox}/#approver=${twin}`);
    await button('Sign out Lead').waitFor();
    expect(await button('You allowed it').isDisabled()).toBe(true);
    box.env.MCP_APPROVAL_PROXY_KEY = twin;
    expect((await box.cli('approve', (await box.pending())[0].id)).stderr).toContain('allowed this already');
    await page.goto(`${box.inbox}/#approver=${await keyOf(box, 'ops')}`);
    await button('Allow').click();
    await card(0).getByText('Allowed by lead and ops').waitFor();
  });

  test('one who has allowed a request can still edit or deny it', async () => {
    const { box, page, button, ask } = await open({ rules: [{ ask: 'echo', quorum: 2 }] });
    const { result } = await ask('echo', { text: 'first' });
    await enter(page, await keyOf(box, 'lead'));
    await button('Allow').click();
    await button('You allowed it').waitFor();
    await button('Edit').click();
    await page.getByLabel('text', { exact: true }).fill('edited');
    await button('Allow edited').click();
    await page.getByText('The arguments were edited').waitFor();
    await page.locator('textarea').waitFor({ state: 'detached' });
    expect(await page.getByText('Not allowed yet').count()).toBe(0);
    await button('Deny').click();
    expect(textOf(await result)).toContain('denied by lead');
  });

  test('an open page follows the inbox to another process', async () => {
    const { box, client, button } = await open();
    const other = await connect(box);
    client.child.kill();
    const call = other.call('echo');
    await button('Allow').click();
    expect(statusOf(await call)).toBe('ran');
  });
});
