import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { statusOf, textOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { ALLOW, DENY, settle, useBrowser, WITH_FILES } from './browser.js';

const lines = (word, count) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join('');
const statusesOf = async (calls) => (await Promise.all(calls.map(({ result }) => result))).map(statusOf);

describe.skipIf(lacks('Chromium'))('keys and clicks', () => {
  const { open } = useBrowser();

  async function withCards(count, more = {}) {
    const inbox = await open();
    const calls = [];
    for (let n = 1; n <= count; n++) calls.push(await inbox.ask('write', { path: `/w/${n}`, ...more }));
    await inbox.marked(0);
    return { ...inbox, calls };
  }

  test('a reason typed on a tall card reaches its box, and only the chord for a denial sends it', async () => {
    const { box, page, keys, ask, marked, message } = await open(WITH_FILES, {
      viewport: { width: 1280, height: 600 },
    });
    const path = box.write('files/a', lines('old', 40));
    const { result } = await ask('fs__write_file', { path, content: lines('new', 40) });
    await marked(0);
    await keys.type('rwait, not that file\n');
    expect(await page.getByLabel('Reason').inputValue()).toBe('wait, not that file');
    expect(await message.innerText()).toContain('denies with this reason');
    await keys.press(ALLOW);
    expect(await message.innerText()).toContain('A reason is typed');
    await page.getByLabel('Reason').click();
    await keys.press(DENY);
    expect(textOf(await result)).toContain('wait, not that file');
    expect(box.read('files/a')).toBe(lines('old', 40));
  });

  test('prose answers nothing, though its card goes meanwhile or the focus is on a button', async () => {
    const { box, page, keys, card, button, calls, message, denyElsewhere } = await withCards(3);
    await keys.type('rwait, ');
    await denyElsewhere(calls[0].id);
    await card(0).locator('.result').waitFor();
    await keys.type('and just axe it, dad\n');
    await keys.press(ALLOW);
    expect(await message.innerText()).toContain('Keys are stopped');
    await card(2).getByLabel('Select').check();
    await settle();
    for (const control of [button('Allow'), button('Deny'), button('Allow 1 selected')]) {
      await control.focus();
      await keys.type(' \n');
      expect(await message.innerText()).toContain('Typing answers nothing');
    }
    expect([(await box.json('pending')).length, await page.locator('.result').count()]).toEqual([2, 1]);
  });

  test('prose in the menu of grants chooses none, and an arrow does', async () => {
    const { page, keys, message } = await withCards(1);
    await keys.type('gthis');
    expect(await message.innerText()).toContain('Typing answers nothing');
    expect(await page.getByLabel('Remember').inputValue()).toBe('');
    await keys.press('ArrowDown');
    expect(await page.getByLabel('Remember').inputValue()).toBe('call');
  });

  test('a key answers the selection, or the card that was edited, and not the first', async () => {
    const { keys, card, calls, ran, marked, message } = await withCards(4);
    for (const at of [1, 2]) await card(at).getByLabel('Select').check();
    await keys.press('j');
    await marked(3);
    await keys.press(ALLOW);
    expect(await message.innerText()).toContain('not one of those selected');
    await keys.press('Escape');
    await keys.press('k');
    await marked(2);
    await keys.press(ALLOW);
    expect(await statusesOf(calls.slice(1, 3))).toEqual(['ran', 'ran']);
    await marked(3);
    await keys.press('k');
    await card(3).getByRole('button', { name: 'Edit' }).click();
    await keys.press('End');
    await keys.type('-edited');
    await keys.press('Escape');
    await marked(3);
    await keys.press(ALLOW);
    await calls[3].result;
    expect(
      ran()
        .map(({ path }) => path)
        .sort(),
    ).toEqual(['/w/2', '/w/3', '/w/4-edited']);
  });

  test('a card under the header is shown, and not answered', async () => {
    const { page, keys, card, calls, message, ran } = await withCards(6);
    await card(0).evaluate((element) => scrollBy(0, element.getBoundingClientRect().top));
    await keys.press(ALLOW);
    expect([await message.innerText(), ran()]).toEqual([expect.stringContaining('out of view'), []]);
    expect(await page.evaluate(() => scrollY)).toBeLessThan(20);
    await keys.press('Escape');
    await keys.press(DENY);
    expect(statusOf(await calls[0].result)).toBe('denied');
  });

  test('after a key that came too soon the page stops and says so, and at a calm pace each reaches its card', async () => {
    const { box, keys, calls, message, marked } = await withCards(4);
    await Promise.all([keys.press(ALLOW), keys.press(DENY)]);
    for (const chord of [ALLOW, DENY, ALLOW]) await setTimeout(400).then(() => keys.press(chord));
    expect(await message.innerText()).toContain('Keys are stopped');
    expect(await box.json('pending')).toHaveLength(3);
    await keys.press('Escape');
    for (const [at, chord] of [DENY, ALLOW, DENY].entries())
      await marked(at + 1).then(() => keys.press(chord));
    expect(await statusesOf(calls)).toEqual(['ran', 'denied', 'ran', 'denied']);
  });

  test('the mark stays on a card that is answered elsewhere, so its key reaches no other', async () => {
    const { keys, card, calls, message, denyElsewhere, ran } = await withCards(2);
    await denyElsewhere(calls[0].id);
    await card(0).locator('.result').waitFor().then(settle);
    await keys.press(ALLOW);
    expect([await message.innerText(), ran()]).toEqual([expect.stringContaining('is not waiting'), []]);
  });

  test('a button that has just moved takes no click, and nor does the second half of a double click', async () => {
    const { box, page, card, button, calls, message, denyElsewhere } = await withCards(3);
    const clicked = page.evaluate(
      () =>
        new Promise((resolve) =>
          new MutationObserver((_, observer) => {
            if (!document.querySelector('.result')) return;
            observer.disconnect();
            resolve(document.querySelector('.allow').click());
          }).observe(document.body, { childList: true, subtree: true }),
        ),
    );
    await denyElsewhere(calls[0].id);
    await clicked;
    expect(await message.innerText()).toContain('That click did nothing');
    await button('Allow', card(2)).click({ trial: true });
    await button('Allow', card(2)).dispatchEvent('click', { detail: 2 });
    expect(await box.json('pending')).toHaveLength(2);
  });

  test('a key answers each call of a run that comes back to back', async () => {
    const { keys, ask, marked } = await open();
    for (const at of [0, 1, 2]) {
      const { result } = await ask('echo', { at });
      await marked(at);
      await keys.press(ALLOW);
      expect(statusOf(await result)).toBe('ran');
    }
  });
});
