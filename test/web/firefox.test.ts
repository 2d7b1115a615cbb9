import { launch } from 'puppeteer-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, statusOf, textOf } from '../support/client.js';
import { inboxApi, sandboxWithInbox } from '../support/inbox.js';
import { lacks, PROGRAMS } from '../support/needs.js';
import { ownerLink, settle } from './browser.js';

// Playwright drives only its own build of Firefox, so this uses Puppeteer, over WebDriver BiDi.
describe.skipIf(lacks('Firefox'))('the main path in Firefox', () => {
  test('a file is written from its diff by a click, refused with a reason by keys, and edited', async () => {
    const box = await sandboxWithInbox();
    box.configure({ mcpServers: { fs: box.filesystem() } });
    const browser = await launch({ browser: 'firefox', executablePath: PROGRAMS.Firefox, timeout: 60_000 });
    onTestFinished(() => browser.close());
    const client = await connect(box);
    await inboxApi(box, 'state');
    const page = await browser.newPage();
    await page.goto(ownerLink(box));
    const { keyboard } = page;
    const textIn = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent).join('|'));
    const path = box.write('files/list.txt', 'milk\nbread\n');
    async function write(content) {
      const result = client.call('write_file', { path, content });
      await page.waitForSelector('[aria-current=true] .allow').then(settle);
      return { result };
    }
    async function chord(key) {
      const modifier = process.platform === 'darwin' ? 'Meta' : 'Control';
      await keyboard.down(modifier);
      await keyboard.press(key);
      await keyboard.up(modifier);
    }

    const first = await write('milk\napples\n');
    expect(await textIn('.diff')).toContain(' milk\n-bread\n+apples');
    await page.focus('.allow');
    await keyboard.type(' \n');
    expect([await textIn('.message'), await textIn('.result')]).toEqual([
      expect.stringContaining('Typing answers nothing'),
      '',
    ]);
    await page.click('.allow');
    expect([statusOf(await first.result), box.read('files/list.txt')]).toEqual(['ran', 'milk\napples\n']);
    await expect.poll(() => textIn('.result')).toContain('Ran.');

    const second = await write('');
    await keyboard.type('rKeep the list');
    await chord('d');
    expect(textOf(await second.result)).toContain('Keep the list');
    await expect.poll(() => textIn('.result')).toContain('Denied');

    const third = await write('tea\n');
    await chord('e');
    await page.focus('.box:nth-child(2) textarea');
    await chord('a');
    await keyboard.type('coffee\n');
    await chord('Enter');
    expect([statusOf(await third.result), box.read('files/list.txt')]).toEqual(['ran', 'coffee\n']);

    await page.click('nav button:last-child');
    await expect
      .poll(() => page.$eval('.talk', (talk) => talk.textContent).catch(String))
      .toContain('3 calls');
  });
});
