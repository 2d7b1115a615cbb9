import { describe, expect, test } from 'vitest';
import { statusOf, textOf } from '../support/client.js';
import { inboxApi } from '../support/inbox.js';
import { lacks } from '../support/needs.js';
import { useBrowser } from './browser.js';

describe.skipIf(lacks('Chromium'))('what is remembered', () => {
  const { open } = useBrowser();

  test('a grant for a folder answers matching requests, open ones too, until it is revoked', async () => {
    const { box, client, page, button, ask } = await open();
    const calls = [];
    for (const path of ['/w/docs/a', '/w/docs/b', '/w/elsewhere'])
      calls.push((await ask('write', { path })).result);
    await page.getByLabel('Remember').first().selectOption('narrow');
    await page.getByLabel('For how long').selectOption({ label: 'until revoked' });
    await button('Allow').click();
    expect((await Promise.all(calls.slice(0, 2))).map(statusOf)).toEqual(['ran', 'ran']);
    expect(statusOf(await client.call('write', { path: '/w/docs/c' }))).toBe('ran');
    await button('Remembered 1').click();
    expect(await page.getByRole('listitem').innerText()).toMatch(/path within \/w\/docs.*until revoked/s);
    await button('Its calls').click();
    await expect.poll(() => page.getByRole('listitem').count()).toBe(3);
    await button('Remembered 1').click();
    await button('Revoke').click();
    await page.getByText('Nothing is remembered').waitFor();
    client.call('write', { path: '/w/docs/d' });
    await box.pending(2);
  });

  test('exact-call grants are told apart, and a double click revokes one', async () => {
    const { box, page, button, ask, shoot } = await open();
    for (const path of ['/w/one', '/w/two']) {
      const { id } = await ask('write', { path, password: 'hunter2hunter2' });
      await inboxApi(box, `requests/${id}/answer`, { allow: true, revision: 1, remember: { scope: 'call' } });
    }
    const [first, second] = await box.json('grants');
    await button('Remembered 2').click();
    const rows = await page.getByRole('listitem').allInnerTexts();
    expect(rows[0]).toMatch(new RegExp(`/w/one.*Grant ${first.id}, made by the user in the inbox`, 's'));
    expect(rows[1]).toContain('/w/two');
    expect(rows.join()).not.toContain('hunter2');
    await shoot('grants');
    await button('Revoke').click();
    await button('Remembered 1').waitFor();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.getByText('That click did nothing').waitFor();
    expect(await box.json('grants')).toMatchObject([{ id: second.id }]);
  });

  test("only a tool's current definition is offered; refusing denies the held call, and accepting runs it", async () => {
    const { box, client, page, button, ask, keys, message } = await open({ default: 'allow' });
    const define = (description) =>
      client.call('define', { name: 'fresh', description }).then(() => client.toolNames());
    await define('First.');
    await define('Sly.');
    const refused = await ask('fresh');
    await page.getByText('The server up changed 1 tool').click();
    await button('Refuse update').click();
    expect(textOf(await refused.result)).toContain('update was refused');
    await page.getByText('The server up changed').waitFor({ state: 'detached' });
    await define('First.');
    expect((await box.json('pins'))[0].changed).toEqual([]);

    await define('Better.');
    const held = await ask('fresh');
    await page.getByText('The server up changed 1 tool').click();
    expect(await page.locator('.update').innerText()).not.toContain('Sly');
    await button('Accept update').press('Enter');
    expect(await message.innerText()).toContain('presses this button');
    await button('Accept update').click({ trial: true });
    await keys.press('ControlOrMeta+Enter');
    expect(statusOf(await held.result)).toBe('ran');

    await define('Sly.');
    await ask('fresh');
    await button('Remembered').click();
    await page.getByText('The update was refused').waitFor();
  });

  test('a broken save of the config shows on the page', async () => {
    const { box, page } = await open();
    box.write('proxy.config.json', '{ "rulez": [] }');
    expect(await page.getByRole('alert').innerText()).toMatch(/last good rules.*rulez/);
  });
});
