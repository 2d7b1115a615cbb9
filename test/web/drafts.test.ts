import { describe, expect, test } from 'vitest';
import { statusOf, textOf } from '../support/client.js';
import { inboxApi } from '../support/inbox.js';
import { lacks } from '../support/needs.js';
import { ALLOW, redrawing, settle, useBrowser, WITH_FILES } from './browser.js';

const field = (card, name) => card.getByLabel(name, { exact: true });

describe.skipIf(lacks('Chromium'))("a card's draft", () => {
  const { open } = useBrowser();

  test('stores the grant that it states, after an edit too, and no other', async () => {
    const { box, page, card, button, ask } = await open();
    const { id, result } = await ask('write', { path: '/w/docs/a' });
    await page.getByLabel('Remember').selectOption('narrow');
    await button('Edit').click();
    await field(card(0), 'path').fill('/w/src\u200b/a');
    await page.getByText('Remembers this tool with path within /w/src⟨U+200B⟩.').waitFor();
    expect(await page.locator('option[value=narrow]').innerText()).toContain('⟨U+200B⟩');
    const stale = { scope: 'narrow', words: 'path within /w/docs' };
    const answer = { allow: true, revision: 1, argumentsText: '{"path":"/etc/a"}', remember: stale };
    expect((await inboxApi(box, `requests/${id}/answer`, answer)).error).toContain('within /etc');
    await button('Allow edited').click();
    await result;
    expect(await box.json('grants')).toMatchObject([{ scope: 'path within /w/src\u200b' }]);
  });

  test('is refused on its card if it meets a deny rule; mended, it is recorded in both versions and told to the model', async () => {
    const rules = [{ deny: '*', when: { content: { equals: 'forbidden' } }, reason: 'Not that word.' }];
    const { box, card, button, ask } = await open({ ...WITH_FILES, rules });
    const path = box.path('files/a');
    const { result } = await ask('fs__write_file', { path, content: 'draft' });
    await button('Edit').click();
    await field(card(0), 'content').fill('forbidden');
    await card(0).getByText('Refused by rule 1').waitFor();
    await button('Allow edited').click();
    expect(await card(0).getByRole('alert').innerText()).toMatch(/Refused by rule 1.*Not that word/);
    await field(card(0), 'content').fill('final');
    await card(0).locator('.added', { hasText: '+final' }).waitFor();
    await field(card(0), 'path').fill(box.write('secret', 'hidden'));
    await card(0).getByText('No diff yet: the path is edited.').waitFor();
    await field(card(0), 'path').fill(path);
    await card(0).locator('.added').waitFor();
    await button('Allow edited').click();
    expect(textOf(await result)).toMatch(/changed the arguments.*"final"/);
    expect(box.read('files/a')).toBe('final');
    expect((await box.audit()).find(({ kind }) => kind === 'decision')).toMatchObject({
      arguments: { content: 'draft' },
      edited: { content: 'final' },
    });
  });

  test('outlives a change of screen and a failed answer, whose error is on its card', async () => {
    const { page, card, button, ask, ran } = await open({}, { viewport: { width: 320, height: 700 } });
    const { result } = await ask('search', { sql: 'UPDATE orders\nSET paid = 1\nWHERE id = 7' });
    await button('Edit').click();
    expect(await field(card(0), 'sql').inputValue()).toBe('UPDATE orders\nSET paid = 1\nWHERE id = 7');
    await field(card(0), 'sql').fill('UPDATE orders\nSET paid = 1\nWHERE id = 8');
    await page.route('**/answer', (route) => route.abort(), { times: 1 });
    await button('Allow edited').click();
    expect(await card(0).getByRole('alert').innerText()).toContain('could not be reached');
    await button('History').click();
    await button('Waiting 1').click();
    await button('Allow edited').click();
    expect([statusOf(await result), await page.getByRole('alert').count()]).toEqual(['ran', 0]);
    expect(ran()).toEqual([{ sql: 'UPDATE orders\nSET paid = 1\nWHERE id = 8' }]);
  });

  test('is edited by field, with faults in plain words beside it, and leaves the rest as it was', async () => {
    const { page, card, button, client } = await open();
    const kept = { content: 'a\r\nb\u202e⟨U+0041⟩', edits: [{ oldText: 'x\ny', n: 1 }], list: [], drop: 1 };
    const { reply } = client.begin('tools/call', { name: 'write', arguments: { path: 'a', ...kept } });
    await button('Edit').click();
    expect(await field(card(0), 'content').inputValue()).toBe('a⟨U+000D⟩\nb⟨U+202E⟩⟨U+27E8⟩U+0041⟩');
    await field(card(0), 'content').press('ControlOrMeta+End');
    await page.keyboard.insertText('\u200b');
    await page.keyboard.type('!');
    await field(card(0), 'edits › 1 › oldText').fill('x\nz');
    await page.getByLabel('Add an argument').selectOption('force');
    const faultOf = (name) =>
      page
        .locator('.box', { has: field(page, name) })
        .locator('.fault')
        .innerText();
    await expect.poll(() => faultOf('force')).toContain('Cannot be read');
    await field(card(0), 'force').fill('7');
    await expect.poll(() => faultOf('force')).toBe('Must be true or false.');
    await field(card(0), 'force').fill('true');
    for (const name of ['path', 'drop']) await button(`Remove ${name}`).click();
    await page.getByText('The tool needs "path".').waitFor();
    await page.getByLabel('Add an argument').selectOption('path');
    await page.getByText('The tool needs').waitFor({ state: 'detached' });
    await button('Allow edited').click();
    expect(JSON.parse((await reply).result.content[0].text)).toEqual({
      content: `${kept.content}\u200b!`,
      edits: [{ oldText: 'x\nz', n: 1 }],
      list: [],
      force: true,
      path: '',
    });
  });

  test('keeps its call waiting when the update of its tool is accepted', async () => {
    const { box, client, page, card, button, ask } = await open({ default: 'allow' });
    for (const description of ['First.', 'Second.'])
      await client.call('define', { name: 'fresh', description }).then(() => client.toolNames());
    const calls = [];
    for (const to of ['edited', 'refused', 'untouched']) calls.push(await ask('fresh', { to }));
    await button('Edit', card(0)).click();
    await field(card(0), 'to').fill('mended');
    await card(1).getByLabel('Reason').fill('Not this one');
    await page.getByText('The server up changed 1 tool').click();
    await button('Accept update').click();
    expect(statusOf(await calls[2].result)).toBe('ran');
    expect((await box.json('pending')).map(({ id }) => id)).toEqual([calls[0].id, calls[1].id]);
    await button('Allow edited').click();
    expect(textOf(await calls[0].result)).toContain('mended');
    await button('Deny').click();
    expect(textOf(await calls[1].result)).toContain('Not this one');
  });

  test('outlives a redrawn card, which says how old its facts are', async () => {
    const inbox = await open();
    const { page, keys, card, button, ask, ran } = inbox;
    const redraw = await redrawing(inbox);
    const { result } = await ask('write', { path: '/w/' });
    await card(0).getByLabel('Remember').selectOption('call');
    await button('Edit').click();
    await keys.press('End');
    await keys.type('half');
    expect(await card(0).innerText()).not.toContain('facts');
    await redraw({ asOf: new Date(Date.now() - 12 * 60_000).toISOString() });
    await page.getByText('The facts on this card are 12 min old').waitFor();
    await keys.type('-whole');
    expect(await card(0).getByLabel('Remember').inputValue()).toBe('call');
    await settle();
    await keys.press(ALLOW);
    await result;
    expect(ran()).toEqual([{ path: '/w/half-whole' }]);
  });

  test("shows the edited call's summary, reason and warnings, and never those of other arguments", async () => {
    const inbox = await open();
    const { page, card, button, ask, shoot } = inbox;
    const foundIn = (word) => ({
      summary: `Sends ${word}.`,
      warnings: [`Mind ${word}.`],
      reason: `Why ${word}.`,
    });
    const shown = async () => (await card(0).innerText()).match(/(?<=Sends |Why |Mind )\w+(?=\.)/g) ?? [];
    const shows = (word) => expect.poll(shown).toEqual([word, word, word]);
    const redraw = await redrawing(inbox);
    const original = { reason: 'Why first.', card: foundIn('first') };
    await redraw(original);
    const previews = [];
    await page.route('**/preview', (route) => previews.push(route));
    const previewOf = async (word) => {
      const find = () => previews.findIndex((route) => route.request().postData().includes(word));
      await expect.poll(find).toBeGreaterThanOrEqual(0);
      return previews.splice(find(), 1)[0];
    };
    const reply = (route, word) => route.fulfill({ json: { faults: [], ...foundIn(word) } });
    async function type(word) {
      await field(card(0), 'to').fill(word);
      expect(await shown()).toEqual([]);
      return previewOf(word);
    }

    await ask('echo', { to: 'first' });
    await button('Edit').click();
    await shows('first');
    await reply(await type('second'), 'second');
    await shows('second');
    await shoot('edited-findings');
    const late = await type('third');
    await reply(await type('fourth'), 'fourth');
    await shows('fourth');
    await reply(late, 'third');
    await settle();
    await shows('fourth');

    await redraw(original);
    const again = await previewOf('fourth');
    expect(await shown()).toEqual([]);
    await again.abort();
    await page.getByText('This edit could not be checked.').waitFor();
    await button('Discard edit').click();
    await shows('first');
  });

  test('is dropped when its edit is stored but asked again, and the card says so and keeps the mark', async () => {
    const inbox = await open();
    const { page, keys, card, ask, button, marked, ran } = inbox;
    const redraw = await redrawing(inbox);
    for (const path of ['/w/a', '/w/next']) await ask('write', { path });
    await button('Edit').click();
    await field(card(0), 'path').fill('/w/other');
    await page.route('**/answer', (route) => route.fulfill({ json: { status: 'open' } }), { times: 1 });
    await marked(0);
    await keys.press(ALLOW);
    await page.locator('textarea').waitFor({ state: 'detached' });
    await redraw({ revision: 2, edited: true, card: { diff: { path: '/w/other', text: '-kept\n+lost\n' } } });
    expect(await card(0).getByRole('alert').innerText()).toMatch(/^Not allowed yet.*allow it again/);
    expect(await card(0).locator('.removed').innerText()).toContain('kept');
    await marked(0);
    const sent = page.waitForRequest('**/answer');
    expect(ran()).toEqual([]);
    await keys.press(ALLOW);
    expect((await sent).postDataJSON()).toEqual({ allow: true, revision: 2 });
  });
});
