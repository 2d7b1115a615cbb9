import { describe, expect, test } from 'vitest';
import { Random } from '../faults/random.mjs';
import { statusOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { ALLOW, settle, useBrowser } from './browser.js';

const SEED = process.env.PAGE_SEED ?? '1';
const ROUNDS = Number(process.env.PROSE_ROUNDS ?? 3);
const COMMAND = 'rm -r build';
/** Mostly words that start with one of the page's keys. */
const WORDS =
  'keep kernel just jeez each edit even get go check cease xerox remove really this no Keep 7 élan нет'.split(
    ' ',
  );
const STARTS = ['', '', ' ', '\n'];
const GAPS = [' ', ' ', ', ', '.\n', '  '];

function prose(random) {
  const words = Array.from({ length: 1 + random.below(3) }, () => random.pick(WORDS) + random.pick(GAPS));
  return random.pick(STARTS) + words.join('');
}

describe.skipIf(lacks('Chromium'))(`prose that is typed outside the editor (seed ${SEED})`, () => {
  const { open } = useBrowser();

  test.each([
    ['on plain cards', async () => {}],
    ['with an editor open', ({ button }) => button('Edit').click()],
    ['with a card selected', ({ card }) => card(0).getByLabel('Select').check()],
  ])(
    'changes and allows nothing, wherever the focus is, %s',
    { timeout: 100_000 * ROUNDS },
    async (name, prepare) => {
      const random = new Random(`${SEED} ${name}`);
      const inbox = await open({ holdSeconds: 3000, expireSeconds: 3000 });
      const { page, keys, card, ask, ran } = inbox;
      await ask('shell', { command: COMMAND });
      await prepare(inbox);
      const answers = [];
      page.on('request', (request) => request.url().endsWith('/answer') && answers.push(request.postData()));
      const drafts = () =>
        page.locator('textarea, select').evaluateAll((all) => all.map(({ value }) => value));
      const before = await drafts();
      const places = page.locator(
        'body, article, article :is(button, input, select, summary), .bulk [data-chord]',
      );

      for (let at = 0; at < (await places.count()); at++)
        for (const text of ['keep these folders', ...Array.from({ length: ROUNDS }, () => prose(random))]) {
          await card(0).getByLabel('Reason').fill('');
          await keys.press('Escape');
          await card(0).getByLabel('Select').setChecked(name.includes('selected'));
          await places.nth(at).evaluate((element) => {
            document.activeElement.blur();
            element.focus();
          });
          await keys.type(text);
          // A chord straight after a change of the selection would be refused whatever was typed.
          if (name.includes('selected') || text.startsWith('keep these')) await settle();
          await keys.press(ALLOW);
          expect({ at, text, drafts: await drafts(), answers }).toEqual({
            at,
            text,
            drafts: before,
            answers: [],
          });
        }
      expect(ran()).toEqual([]);
    },
  );

  test('stops the keys when it is pasted too, and Esc lets them go on', async () => {
    const { page, keys, ask, marked, message, ran } = await open({}, { permissions: ['clipboard-write'] });
    const { result } = await ask('shell', { command: COMMAND });
    await marked(0);
    await page.evaluate(() => navigator.clipboard.writeText('keep these folders'));
    await keys.press('ControlOrMeta+v');
    await keys.press(ALLOW);
    expect([await message.innerText(), ran()]).toEqual([expect.stringContaining('Keys are stopped'), []]);
    await keys.press('Escape');
    await keys.press(ALLOW);
    expect(statusOf(await result)).toBe('ran');
  });
});
