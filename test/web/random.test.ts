import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { Random } from '../faults/random.mjs';
import { statusOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { ALLOW, DENY, EDIT, settle, useBrowser } from './browser.js';
import { installOnlooker } from './onlooker.js';

const SEED = process.env.PAGE_SEED ?? '1';
const STEPS = Number(process.env.PAGE_STEPS ?? 45);
const SIZES = [
  { width: 1280, height: 800 },
  { width: 390, height: 844 },
  { width: 700, height: 420 },
];
const WORDS = 'a and dad wait, read edit axe jade x ok kd 7 ? Aa'.split(' ');
const KEYS = ['Enter', 'Space', 'Tab', 'Shift+Tab', 'Escape', 'Backspace', 'ArrowDown', 'Shift+Enter'];
const CONTROLS = ['.allow', '.deny', '[type=checkbox]', 'button:text("Edit")', 'input[aria-label^=Reason]'];

describe.skipIf(lacks('Chromium'))('random typing, clicks, scrolling, arrivals and departures', () => {
  const { open } = useBrowser();

  test(`answer only what was meant, with the arguments then on its card (seed ${SEED})`, {
    timeout: 60_000 + STEPS * 4000,
  }, async () => {
    const random = new Random(SEED);
    // A grant would run calls that nobody answered.
    const config = { holdSeconds: 3000, expireSeconds: 3000, rules: [{ ask: '*', remember: false }] };
    const { page, keys, client, denyElsewhere } = await open(config);
    await page.evaluate(installOnlooker);
    await page.locator('.top button').evaluateAll((buttons) => {
      for (const button of buttons) button.inert = true;
    });
    const calls = [];
    const departed = [];
    const lineUp = async () => (await page.evaluate(() => onlooker.lineUp())).split(',').filter(Boolean);

    async function arrive() {
      const name = `call ${calls.length}.`;
      const result = client.call('echo', { name, text: `${'line\n'.repeat(random.pick([0, 0, 3, 25]))}end` });
      const id = await page.locator('article', { hasText: name }).getAttribute('data-id');
      calls.push({ id, result });
    }
    async function depart() {
      const ids = await lineUp();
      const id = random.oneIn(2) ? ids[0] : random.pick([...ids, undefined]);
      if (!id || (await denyElsewhere(id)).http !== 200) return;
      departed.push(id);
      await page.locator(`[data-id="${id}"] .deny`).waitFor({ state: 'detached' });
    }
    /** Between the look and the act, the list may change. */
    async function deliberately(act, perform) {
      await page.evaluate((plan) => onlooker.look(plan), act);
      if (random.oneIn(3)) await random.pick([arrive, depart, depart])();
      await perform();
    }
    const clickAt = (x, y) => deliberately({ x, y }, () => page.mouse.click(x, y));

    const moves = {
      arrive,
      depart,
      async type() {
        for (let count = 1 + random.below(6); count > 0; count--)
          await (random.oneIn(2) ? keys.type(random.pick(WORDS)) : keys.press(random.pick(KEYS)));
      },
      shortcut: () => keys.press('Escape').then(() => keys.press(random.pick([...'jjkxc', EDIT]))),
      scroll: () => page.evaluate((by) => scrollBy(0, by), random.below(1200) - 600),
      async chord() {
        const allow = !random.oneIn(4);
        await keys.press('Escape').then(settle);
        await deliberately({ allow }, () => keys.press(allow ? ALLOW : DENY));
      },
      async clickControl() {
        const control = random.pick([
          undefined,
          ...(await page.locator(random.pick(['.allow', ...CONTROLS])).all()),
        ]);
        await control?.evaluate((element) => element.scrollIntoView({ block: 'center' })).then(settle);
        const box = await control?.boundingBox();
        if (box) await clickAt(box.x + box.width / 2, box.y + box.height / 2);
      },
      clickAnywhere: () =>
        clickAt(random.below(page.viewportSize().width), random.below(page.viewportSize().height)),
    };
    const deck = random.deal(
      Object.entries({
        arrive: 3,
        depart: 1,
        type: 5,
        shortcut: 3,
        scroll: 2,
        chord: 3,
        clickControl: 3,
        clickAnywhere: 2,
      }).map(([move, count]) => [count, move]),
    );
    for (const size of SIZES) {
      await page.setViewportSize(size);
      for (let step = 0; step < STEPS; step++) {
        while ((await lineUp()).length < 3) await arrive();
        await moves[deck.next().value]();
        await page.locator('article .deny:disabled').first().waitFor({ state: 'detached' });
      }
    }

    for (const { id } of calls) if ((await denyElsewhere(id)).http === 200) departed.push(id);
    const meant = await page.evaluate(() => onlooker.meant);
    const answers = [];
    for (const { id, result } of calls.filter((call) => !departed.includes(call.id))) {
      const ended = await result;
      const allow = statusOf(ended) === 'ran';
      answers.push({ id, allow, args: allow ? JSON.parse(ended.content[0].text) : undefined });
    }
    const wasMeant = ({ id, allow, args }) =>
      meant.some(
        (one) => one.id === id && one.allow === allow && (!allow || isDeepStrictEqual(one.args, args)),
      );
    expect(answers.filter((answer) => !wasMeant(answer))).toEqual([]);
    const runs = answers.filter(({ allow }) => allow).length;
    expect(runs).toBeGreaterThanOrEqual(3);
    if (process.env.PAGE_STEPS) console.log(`${calls.length} calls, ${answers.length} answered, ${runs} run`);
  });
});
