import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { workAnHour, workplace } from '../undo/hour.js';
import { expectSoundLayout, settle, useBrowser } from './browser.js';

describe.skipIf(lacks('Chromium'))('conversations and undo in History', () => {
  const { visit } = useBrowser();

  async function open(reads = 0) {
    const place = await workplace();
    await workAnHour(place, reads);
    const tab = await visit((await place.repo.cli('inbox', '--print')).stdout.trim());
    await tab.button('History').click();
    const conversation = tab.page.getByRole('link', { name: 'claude-desktop in project' });
    const calls = tab.page.getByRole('region', { name: 'Calls' });
    return { ...place, ...tab, conversation, calls, dialog: tab.page.getByRole('dialog') };
  }

  test('after 200 calls, the first screen says what changed and what was refused', async () => {
    const tab = await open(22);
    const { page, conversation, calls, button, shoot } = tab;
    async function expectOnFirstScreen(name) {
      for (const [width, height] of [
        [390, 844],
        [1280, 800],
      ]) {
        await page.setViewportSize({ width, height });
        for (const text of [
          '7 files changed',
          '2 refused',
          'card-payment.js',
          'assets → public',
          'git push --force',
          'Reads .env',
        ]) {
          const box = await page.getByText(text).first().boundingBox();
          expect([name, width, text, box.y + box.height < height, box.x + box.width <= width]).toEqual([
            name,
            width,
            text,
            true,
            true,
          ]);
        }
        await shoot(`first-${name}-${width}`);
      }
      await expectSoundLayout(tab, name);
    }
    await page.getByText('207 calls').waitFor();
    await expectOnFirstScreen('conversations');
    await conversation.click();
    await expect.poll(() => calls.getByRole('listitem').count()).toBe(9);
    await expectOnFirstScreen('conversation');
    const leads = await calls.locator('.call-lead').allInnerTexts();
    expect(leads.slice(3, 6)).toEqual([
      'Changed package.json',
      'Moved assets to public',
      'Deleted notes.txt, created unnamed.txt',
    ]);
    await button('Show 198 reads').click();
    await expect.poll(() => calls.getByRole('listitem').count()).toBe(50);
  });

  test('an undo shows its plan, leaves out what is unticked or newer, marks the calls and has a row', async () => {
    const tab = await open();
    const { repo, page, conversation, calls, dialog, button } = tab;
    await conversation.click();
    repo.put('src/a.txt', 'mine');
    await button('Undo the conversation…').click();
    await dialog.getByText('Changed since').waitFor();
    await dialog.getByLabel('unnamed.txt').uncheck();
    await button('Undo 5 files').waitFor();
    expect(repo.text('notes.txt')).toBeUndefined();
    await expectSoundLayout(tab, 'undo-plan');
    await button('Undo 5 files').click();
    await calls.getByText('Undoes 4 calls').waitFor();
    expect(await calls.locator('.call-state').allInnerTexts()).toEqual([
      ...[
        'ran',
        'denied by a rule',
        'ran',
        'failed',
        'undone',
        'undone',
        'partly undone',
        'denied by a rule',
        'ran',
        'undone',
      ],
    ]);
    expect(
      ['src/a.txt', 'unnamed.txt', 'notes.txt', 'assets/font.txt'].map((name) => repo.text(name)),
    ).toEqual(['mine', 'made by a script', 'untracked\n', 'serif']);

    await calls.getByText('Moved assets to public').click();
    await settle();
    await button('Redo…').dblclick();
    await button('Redo 5 files').waitFor();
    expect(repo.text('assets/font.txt')).toBe('serif');
    await button('Redo 5 files').click();
    await expect.poll(() => repo.text('public/font.txt')).toBe('serif');
    await page.getByRole('button', { name: 'Undo…' }).waitFor();
  });

  test('a later call can be undone along with the one that it blocks, and a plan that is out of date is not carried out', async () => {
    const { repo, write, conversation, calls, dialog, button } = await open();
    await write('src/a.txt', 'later\n');
    await conversation.click();
    await expect.poll(() => calls.getByText('Changed src/a.txt').count()).toBe(2);
    await calls.getByText('Changed src/a.txt').last().click();
    await calls.getByText('+hello, world').waitFor();
    await button('Undo…').click();
    await button('Undo that call too').click();
    await button('Undo 1 file').waitFor();
    repo.put('src/a.txt', 'mine');
    await button('Undo 1 file').click();
    await dialog.getByText('changed since the plan was shown').waitFor();
    expect(repo.text('src/a.txt')).toBe('mine');
  });

  test('the address holds the view, an open row stays, and expired copies are explained', async () => {
    const { repo, page, read, conversation, calls } = await open();
    await conversation.click();
    await calls.waitFor();
    await page.goBack();
    await page.getByLabel('Search the history').pressSequentially('fs/');
    await page.reload();
    expect(await page.getByLabel('Search the history').inputValue()).toBe('fs/');
    await page.getByText('Changed a.txt').click();
    await page.getByText('+hello, world').waitFor();
    for (let n = 0; n < 55; n++) await read('src/b.js');
    await expect.poll(() => page.getByRole('listitem').count()).toBe(51);
    expect(await page.getByText('+hello, world').isVisible()).toBe(true);
    await page.goBack();
    rmSync(repo.path('state/undo'), { recursive: true });
    await conversation.click();
    await page.getByText('Some copies are no longer kept').waitFor();
  });

  test('a change to a secret file that was not named is shown at once, until it is dismissed', async () => {
    const { repo, sh, page, button } = await open();
    repo.write('keys.cjs', 'require("fs").writeFileSync(".env", "KEY=2")');
    await sh('node ../keys.cjs');
    await page.getByRole('alert').getByText('.env, which may hold secrets').waitFor();
    await button('Dismiss').click();
    await expect.poll(() => page.getByRole('alert').count()).toBe(0);
  });
});
