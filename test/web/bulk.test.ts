import { describe, expect, test } from 'vitest';
import { statusOf, textOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { codingProject } from '../support/project.js';
import { until } from '../support/sandbox.js';
import { ALLOW, DENY, redrawing, settle, useBrowser } from './browser.js';

const TALL = { viewport: { width: 1280, height: 1400 } };
const SHORT = { viewport: { width: 1280, height: 620 } };

describe.skipIf(lacks('Chromium'))('an answer to several cards', () => {
  const { open } = useBrowser();

  async function withCards(count, window) {
    const inbox = await open({}, window);
    const calls = [];
    for (let n = 0; n < count; n++) calls.push(await inbox.ask('write', { path: `/w/${n}` }));
    const waiting = async () =>
      (await inbox.box.json('pending')).map((request) => calls.findIndex(({ id }) => id === request.id));
    return { ...inbox, calls, waiting };
  }

  async function selectAll({ card, button }, from = 0) {
    await card(from).getByLabel('Select').check().then(settle);
    await button('Select all shown').click();
  }

  test('leaves out cards below the window, even if they flew past, until they have been seen', async () => {
    const inbox = await withCards(9, SHORT);
    const { page, card, button, calls, message, waiting } = inbox;
    await page.evaluate(async () => {
      scrollTo(0, 10_000);
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      scrollTo(0, 0);
    });
    await selectAll(inbox);
    expect(await card(8).getByLabel('Select').isChecked()).toBe(false);
    expect(await message.innerText()).toMatch(/leaves out \d cards that you have not seen/);
    await card(8).evaluate((element) => element.scrollIntoView({ block: 'start' }));
    await settle();
    await page.evaluate(() => scrollTo(0, 0));
    await button('Select all shown').click();
    await page.locator('.bulk .allow:not([aria-disabled])').click();
    await calls[8].result;
    expect(await waiting()).toContain(4);
  });

  test('leaves out a selected card that was redrawn out of sight', async () => {
    const inbox = await withCards(7, SHORT);
    const { page, keys, card, button, calls, ran } = inbox;
    const redraw = await redrawing(inbox);
    for (const at of [6, 0]) {
      await card(at).evaluate((element) => element.scrollIntoView({ block: 'center' }));
      await card(at).getByLabel('Select').check().then(settle);
    }
    await button('Allow 2 selected').waitFor();
    await redraw({ reason: 'The budget is spent.' });
    await button('Allow 1 of 2').waitFor().then(settle);
    expect(await page.locator('.bulk').innerText()).toContain('1 card that you have not seen');
    await keys.press(ALLOW);
    await calls[0].result;
    await button('Allow 0 of 1').waitFor();
    expect(ran()).toEqual([{ path: '/w/0' }]);
  });

  test('allows no card with a reason or an edit, and nor does a grant that it makes', async () => {
    const inbox = await withCards(4, TALL);
    const { box, page, card, button, calls, waiting } = inbox;
    await card(0).getByLabel('Remember').selectOption('tool');
    await card(1).getByLabel('Reason').fill('do NOT do this');
    await button('Edit', card(2)).click();
    await card(2).getByLabel('path', { exact: true }).fill('/w/half-typ');
    await selectAll(inbox);
    await settle();
    await page.locator('.bulk .allow').click();
    await calls[3].result;
    expect(await waiting()).toEqual([1, 2]);
    expect(await page.locator('.bulk').innerText()).toContain(
      'Allow leaves out 2 cards with a reason or an edit',
    );
    expect(await box.json('grants')).toMatchObject([{ scope: 'any arguments' }]);
  });

  test.each([
    ['its one reason to every denial', ['', 'Not today', ''], ['Not today', 'Not today', 'Not today']],
    ['each of several reasons to its own', ['Not 0', 'Not 1', ''], ['Not 0', 'Not 1', undefined]],
  ])('gives %s', async (_, typed, heard) => {
    const inbox = await withCards(3, TALL);
    for (const [at, reason] of typed.entries()) await inbox.card(at).getByLabel('Reason').fill(reason);
    await selectAll(inbox);
    await settle();
    await inbox.keys.press(DENY);
    const texts = await Promise.all(inbox.calls.map(({ result }) => result.then(textOf)));
    expect(texts.map((text) => /Not (today|\d)/.exec(text)?.[0])).toEqual(heard);
  });

  test.skipIf(lacks('git'))('reports no failure for calls that its own new rule ran', async () => {
    const inbox = await open({ prepare: codingProject }, TALL);
    const { box, page, card, button, ask, message } = inbox;
    const calls = [];
    for (const start of ['', 'ls && ', 'git status && '])
      calls.push(await ask('shell', { command: `${start}git push origin main` }));
    for (const at of [0, 1]) await card(at).getByLabel('Remember').selectOption('always');
    // The rule always wins the race with the answers that follow it.
    let ruleSent = false;
    await page.route('**/answer', async (route) => {
      if (ruleSent) await until(() => box.runs.length === 3);
      ruleSent ||= 'always' in route.request().postDataJSON();
      await route.continue();
    });
    await selectAll(inbox);
    await button('Allow 3 selected').click();
    expect((await Promise.all(calls.map(({ result }) => result))).map(statusOf)).toEqual([
      'ran',
      'ran',
      'ran',
    ]);
    await expect.poll(() => page.getByText('Ran.').count()).toBe(3);
    await settle();
    expect([await page.getByRole('alert').count(), await message.count()]).toEqual([0, 0]);
  });
});
