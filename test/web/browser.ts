import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import AxeBuilder from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { SETTLE_MS } from '../../src/web/page/work.js';
import { connect } from '../support/client.js';
import { inboxApi, sandboxWithInbox } from '../support/inbox.js';
import { PROGRAMS } from '../support/needs.js';

export const ALLOW = 'ControlOrMeta+Enter';
export const DENY = 'ControlOrMeta+d';
export const EDIT = 'ControlOrMeta+e';

/** The page's pause after a change is a stated time, and nothing tells of its end. */
export const settle = () => setTimeout(SETTLE_MS + 100);

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** At each width and in both schemes: nothing overflows, and axe finds no serious fault. */
export async function expectSoundLayout({ page, shoot }, name) {
  for (const width of [320, 390, 1280])
    for (const colorScheme of ['light', 'dark']) {
      await page.setViewportSize({ width, height: 1500 });
      await page.emulateMedia({ colorScheme });
      await page.evaluate(() => scrollTo(0, 0));
      await shoot(`${name}-${width}-${colorScheme}`);
      expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
      if (width === 390) continue;
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(serious.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
    }
}

export const ownerLink = (box) => `${box.inbox}/#key=${readFileSync(`${box.state}/inbox.key`, 'utf8')}`;

/** Playwright may scroll and click within one frame, which the page takes for a button that has just moved. */
function atHumanPace(button) {
  const page = button.page();
  const clickAtOnce = button.click.bind(button);
  async function click(options) {
    await clickAtOnce({ trial: true });
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await button.and(page.locator(':not([aria-disabled])')).waitFor();
    await clickAtOnce(options);
  }
  return Object.assign(button, { click });
}

function controlsOf(page) {
  const button = (name, within = page) =>
    atHumanPace(within.getByRole('button', { name, exact: true }).first());
  const card = (at) => page.getByRole('article').nth(at);
  return {
    page,
    button,
    card,
    keys: page.keyboard,
    message: page.locator('.message'),
    /** Resolves once the card has the mark, and keys reach it. */
    marked: (at) => card(at).and(page.locator('[aria-current=true]')).waitFor().then(settle),
    /** Set SCREENSHOTS to a folder to keep pictures of the page. */
    shoot: (name) =>
      process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` }),
  };
}

/** One browser for a suite's tests. */
export function useBrowser() {
  const shared = {};
  beforeAll(async () => {
    shared.browser = await chromium.launch({ executablePath: PROGRAMS.Chromium, args: QUIET });
  });
  afterAll(() => shared.browser?.close());

  /** A profile of its own, unless `context` is another tab's. */
  async function visit(url, { context = undefined, ...options } = {}) {
    const profile =
      context ??
      (await shared.browser.newContext({
        viewport: { width: 1280, height: 800 },
        ...options,
      }));
    const page = await profile.newPage();
    page.setDefaultTimeout(20_000);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    onTestFinished(async () => {
      await profile.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return controlsOf(page);
  }

  /**
   * A proxy, a client with no dialog, and the owner's page. `servers(box)` gives more than the scripted `up`, and
   * `prepare(box)` more of the config.
   */
  async function open({ servers = () => ({}), prepare = () => ({}), ...config } = {}, options = {}) {
    const box = await sandboxWithInbox(config);
    box.configure({ mcpServers: { up: box.scripted(), ...servers(box) }, ...prepare(box) });
    const client = await connect(box, { name: 'claude-desktop' });
    await Promise.all([client.toolNames(), inboxApi(box, 'state')]);
    const tab = await visit(ownerLink(box), options);
    await tab.page.getByText('Nothing is waiting').waitFor();

    /** Makes a call, and waits for its card. */
    async function ask(tool, args = {}) {
      const ids = () =>
        tab.page.getByRole('article').evaluateAll((all) => all.map(({ dataset }) => dataset.id));
      const before = await ids();
      const result = client.call(tool, args);
      const fresh = async () => (await ids()).find((id) => !before.includes(id));
      await expect.poll(fresh).toBeDefined();
      return { result, id: await fresh() };
    }
    const denyElsewhere = (id) => inboxApi(box, `requests/${id}/answer`, { allow: false, revision: 1 });
    const ran = () => box.runs.map((run) => run.arguments);
    return { ...tab, box, client, ask, denyElsewhere, ran };
  }
  return { visit, open };
}

/** Changes what the server answers. A request that outlives its test is dropped. */
export const rewrite = (page, path, change) =>
  page.route(path, (route) =>
    route
      .fetch()
      .then(async (response) => route.fulfill({ response, json: change(await response.json()) }))
      .catch(() => route.abort().catch(() => {})),
  );

/** Lays `changes` over every card that the page loads. Each `redraw(changes)` is a new version of the same revision. */
export async function redrawing({ page, box }) {
  let [drawn, laid] = [0, {}];
  await rewrite(page, '**/api/state', (state) => ({
    ...state,
    requests: state.requests.map((request) => ({ ...request, version: `${request.version}.${drawn}` })),
  }));
  await rewrite(page, /api\/requests\?ids/, (views) =>
    views.map((view) => ({ ...view, ...laid, card: { ...view.card, ...laid.card } })),
  );
  return async function redraw(changes) {
    [drawn, laid] = [drawn + 1, changes];
    // Any change of the store makes the page look again.
    await inboxApi(box, 'pins/accept', { server: 'none', digests: ['none'] });
  };
}

export const WITH_FILES = { servers: (box) => ({ fs: box.filesystem() }) };
