import { describe, expect, test } from 'vitest';
import { approvalOf, statusOf, textOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { ALLOW, DENY, EDIT, expectSoundLayout, rewrite, useBrowser, WITH_FILES } from './browser.js';

describe.skipIf(lacks('Chromium'))('the main path', () => {
  const { open } = useBrowser();

  test('a file is written from its diff by a click, refused with a reason by keys, and edited', async () => {
    const { box, page, card, keys, button, ask, marked, message } = await open(WITH_FILES);
    expect(await page.evaluate(() => location.href)).not.toContain('key');
    const path = box.write('files/list.txt', 'milk\nbread\n');
    const write = (content) => ask('fs__write_file', { path, content });

    const first = await write('milk\napples\n');
    expect(await page.locator('.diff').innerText()).toMatch(/ milk\s+-bread\s+\+apples/);
    await expect.poll(() => page.title()).toBe('(1) Approvals');
    await marked(0);
    await button('Allow').focus();
    await keys.type(' \n');
    expect(await message.innerText()).toContain('Typing answers nothing');
    await button('Allow').click();
    expect([statusOf(await first.result), box.read('files/list.txt')]).toEqual(['ran', 'milk\napples\n']);

    const second = await write('');
    await marked(1);
    await keys.type('rKeep the list');
    await keys.press(DENY);
    expect(textOf(await second.result)).toContain('Keep the list');

    const third = await write('tea\n');
    await marked(2);
    await keys.press(EDIT);
    await card(2).getByLabel('content', { exact: true }).fill('coffee\n');
    await keys.press(ALLOW);
    expect([statusOf(await third.result), box.read('files/list.txt')]).toEqual(['ran', 'coffee\n']);
    await keys.press('c');
    await page.getByText('Nothing is waiting').waitFor();
  });
});

describe.skipIf(lacks('Chromium'))('a card', () => {
  const { open } = useBrowser();

  test('waits for the assistant once it is allowed after the hold, and can be withdrawn', async () => {
    const { client, page, button, ran } = await open({ holdSeconds: 0 });
    const { requestId } = approvalOf(await client.call('write', { path: 'a' }));
    await button('Allow').click();
    await page.getByText('Tell your assistant to continue').waitFor();
    await button('Withdraw').click();
    await button('Allow').waitFor();
    expect(statusOf(await client.call('write', { path: 'a' }))).toBe('pending');
    await button('Allow').click();
    await button('Withdraw').waitFor();
    await client.call('resume_approval', { requestId });
    expect(ran()).toEqual([{ path: 'a' }]);
    await page.getByText('Ran.').waitFor();
  });

  test('shows in place how its call ended', async () => {
    const { box, client, page, card, button, ask, shoot } = await open({ rules: [{ allow: 'release' }] });
    const result = (at) => card(at).locator('.result').innerText();
    for (const tool of ['work', 'fail', 'echo', 'write']) await ask(tool, { code: 1, message: tool });
    await button('Allow').click();
    await expect.poll(() => result(0)).toMatch(/^Running/);
    await client.call('release');
    await button('Allow').click();
    await card(2).getByLabel('Reason').fill('Later');
    await button('Deny', card(2)).click();
    box.configure({ rules: [{ deny: 'write' }] });
    await expect
      .poll(() => Promise.all([0, 1, 2, 3].map(result)))
      .toEqual([
        'Ran. Allowed by the user in the inbox.',
        'Failed. Allowed by the user in the inbox.',
        'Denied by the user in the inbox. Later',
        expect.stringContaining('Refused by rule 1'),
      ]);
    await shoot('results');
    await button('Clear finished').click();
    expect(await page.getByRole('article').count()).toBe(0);
  });

  test('says why its call failed, and so does History', async () => {
    const { page, card, button, ask } = await open();
    const failure = 'The disk is <b>full</b>.';
    const explain = (_, value) => (value?.state === 'failed' ? { ...value, failure } : value);
    await rewrite(page, /api\/(history|requests\/outcomes)/, (json) =>
      JSON.parse(JSON.stringify(json), explain),
    );
    await ask('fail', { code: 1, message: 'no' });
    await button('Allow').click();
    await card(0).getByText(failure).waitFor();
    await button('History').click();
    await page.getByLabel('Show').selectOption('all calls');
    await page.getByRole('listitem').getByText(failure).waitFor();
  });

  test('keeps markup as text, marks invisible characters, and lets Hebrew read from the right', async () => {
    const { page, card, ask } = await open();
    await ask('shell', {
      command: '<img src=x onerror=alert(1)> \u202egnp.exe\u200b',
      cwd: '/srv',
      '<b>name</b>': 1,
    });
    expect(await page.locator('.command').innerText()).toBe(
      '/srv> <img src=x onerror=alert(1)> ⟨U+202E⟩gnp.exe⟨U+200B⟩',
    );
    expect(await page.locator('article img, article b').count()).toBe(0);
    expect(await card(0).innerText()).toContain('<b>name</b> (not declared by the tool)');

    await ask('shell', { command: 'mv אב גד "הו זח"', text: 'say אב גד', path: '/אב/مر/x' });
    const fromTheLeft = (element) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const letters = [];
      for (let node = walker.nextNode(); node; node = walker.nextNode())
        for (let at = 0; at < node.length; at++) {
          const range = new Range();
          range.setStart(node, at);
          range.setEnd(node, at + 1);
          letters.push([range.getBoundingClientRect().left, node.data[at]]);
        }
      return letters
        .sort(([a], [b]) => a - b)
        .map(([, letter]) => letter)
        .join('');
    };
    const shown = await Promise.all(
      (await card(1).locator('pre').all()).map((pre) => pre.evaluate(fromTheLeft)),
    );
    expect(shown).toEqual(['> mv בא דג "חז וה"', 'say דג בא', '/בא/رم/x']);
  });

  test('folds a long diff by whole lines on both sides, marks changed words, and says why it has none', async () => {
    const { box, card, button, ask } = await open(WITH_FILES);
    const lines = (word) => Array.from({ length: 60 }, (_, n) => `${n} ${'-+ '.repeat(70)}${word}`);
    const path = box.write('files/a', `${lines('old').join('\n')}\n`);
    await ask('fs__write_file', { path, content: `${lines('new').join('\n')}\n` });
    const textsOf = async (selector) =>
      (await card(0).locator(selector).allTextContents()).map((text) => text.trim());
    expect(await textsOf('.removed')).toEqual(
      lines('old')
        .slice(0, 9)
        .map((line) => `-${line}`),
    );
    expect(await textsOf('.added .word')).toEqual(Array(9).fill('new'));
    await button('Show 51 more added lines').click();
    expect(await textsOf('.added')).toEqual(lines('new').map((line) => `+${line}`));

    await ask('fs__write_file', { path: 'a', content: 'replaced' });
    expect(await card(1).innerText()).toMatch(/replaced.*no check.*the path is relative/s);
  });

  test('has no serious fault by axe and does not overflow, at 320, 390 and 1280 px, light and dark', async () => {
    const { box, client, page, card, button, shoot } = await open({ ...WITH_FILES, holdSeconds: 0 });
    const path = box.write(
      'files/cart.ts',
      'export function total(items) {\n  let sum = 0;\n  for (const item of items) sum += item.price;\n  return sum;\n}\n',
    );
    await client.call('up__shell', { cwd: '/srv/shop', command: 'npm test' });
    await client.call('fs__edit_file', {
      path,
      edits: [{ oldText: 'item.price', newText: 'item.price * item.count' }],
    });
    await client.call('up__search', {
      sql: "UPDATE orders\nSET status = 'shipped'\nWHERE id = 4711",
      limit: 1,
    });
    await client.call('up__shell', {
      cwd: '/srv/shop',
      command: `rsync -az --delete ${[1, 2, 3, 4].map((n) => `--exclude=assets/generated/bundle-${n}.map`).join(' ')} ./dist/ deploy@shop.example.com:/var/www`,
    });
    await client.call('up__echo', { text: 'word'.repeat(1000) });
    await button('Allow').click();
    await button('Edit', card(2)).click();
    await card(2).getByLabel('limit', { exact: true }).fill('many');
    await page.getByText('Cannot be read').waitFor();
    await card(3).getByLabel('Remember').selectOption('tool');
    await card(1).getByLabel('Select').check();
    await page.keyboard.press('a');
    await page.locator('[aria-disabled]').last().waitFor({ state: 'detached' });
    await expectSoundLayout({ page, shoot }, 'cards');
  });
});
