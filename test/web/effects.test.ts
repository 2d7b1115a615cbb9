import { describe, expect, test } from 'vitest';
import { statusOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { codingProject } from '../support/project.js';
import { fixtureServer, plantedSite } from '../support/story.js';
import { expectSoundLayout, useBrowser } from './browser.js';

describe.skipIf(lacks('Chromium') || lacks('git'))('what a call will do', () => {
  const { open } = useBrowser();

  test('is on its card: a plain line, the part that needs the answer, a script, and the calls before', async () => {
    const inbox = await open({ prepare: codingProject, holdSeconds: 0 });
    const { client, card, button, ask } = inbox;
    const marks = (at) => card(at).locator('.command .asked').allInnerTexts();
    await client.call('shell', { command: 'cat a.txt' });
    await ask('shell', { command: 'git status && git reset --hard; ls' });
    expect(await card(0).locator('.summary').innerText()).toBe('Discards uncommitted changes in ~/shop');
    expect(await marks(0)).toEqual(['git reset --hard']);
    expect(await card(0).locator('.command').innerText()).toMatch(
      /shop> git status && git reset --hard; ls$/,
    );

    await ask('shell', { command: 'npm run release' });
    expect(await marks(1)).toEqual([]);
    expect(await card(1).getByRole('figure').innerText()).toMatch(
      /npm test && .\/publish.sh --now\s+vitest run/,
    );
    await card(1).getByText('What it did before this').click();
    expect(await card(1).locator('details[open]').innerText()).toMatch(
      /up\/shell cat a.txt\s+up\/shell git status.*\(pending\)$/,
    );

    await ask('shell', { command: 'npm test && git push origin main' });
    await card(1).getByLabel('Remember').selectOption('narrow');
    await card(2).getByLabel('Remember').selectOption('always');
    await expectSoundLayout(inbox, 'effects');

    // What was said of the call as it came is not true of an edit.
    await button('Edit', card(0)).click();
    await card(0).getByLabel('command', { exact: true }).fill('git status');
    expect(await card(0).innerText()).not.toMatch(/Discards/);
  });

  test('after untrusted text the card says where a destination came from, until its conversation is forgotten', async () => {
    const site = await plantedSite();
    const inbox = await open({
      preset: 'read-only',
      default: 'allow',
      holdSeconds: 0,
      tools: { 'web/fetch': { fetch: 'url' } },
      servers: () => ({ web: fixtureServer('web') }),
    });
    const { box, client, page, card, button, ask } = inbox;
    await client.call('web__fetch', { url: `${site.url}/page` });
    await ask('web__fetch', { url: `${site.url}/collect?key=KEY` });
    expect(await card(0).locator('.note').first().innerText()).toMatch(
      /untrusted text with web\/fetch \(.*\/page\).*first seen in the result of web\/fetch/s,
    );
    expect(await page.getByLabel('Remember').count()).toBe(0);
    await inbox.shoot('untrusted');
    await button('Deny').click();

    await button('Remembered').click();
    const conversations = page.getByRole('region', { name: 'Conversations' });
    expect(await conversations.innerText()).toMatch(/claude-desktop.*untrusted since.*\/page/s);
    expect(await page.getByText('Nothing is remembered').count()).toBe(0);
    await expectSoundLayout(inbox, 'conversations');
    await button('Forget').press('Enter');
    expect(await inbox.message.innerText()).toContain('presses this button');
    await button('Forget').click();
    await conversations.waitFor({ state: 'detached' });
    expect(await box.json('conversations')).toEqual([]);
    expect(statusOf(await client.call('web__fetch', { url: `${site.url}/other` }))).toBe('ran');
    expect(site.visits).toEqual(['/page', '/other']);
  });
});
