import { describe, expect, test } from 'vitest';
import { statusOf, textOf } from '../support/client.js';
import { inboxApi } from '../support/inbox.js';
import { lacks } from '../support/needs.js';
import { useBrowser, WITH_FILES } from './browser.js';

const field = (card, name) => card.getByLabel(name, { exact: true });

describe.skipIf(lacks('Chromium'))("a card's draft", () => {
  const { open } = useBrowser();

  test('is what a selection sends: its edit, its grant and its reason', async () => {
    const { box, card, button, ask, ran } = await open();
    const calls = [];
    for (const n of [1, 2, 3, 4]) calls.push(await ask('write', { path: `/w/${n}` }));
    await card(0).getByLabel('Remember').selectOption('tool');
    await button('Edit', card(1)).click();
    await field(card(1), 'path').fill('/w/edited');
    for (const at of [2, 3]) await card(at).getByLabel('Reason').fill(`Not ${at}`);
    for (const at of [0, 1]) await card(at).getByLabel('Select').click({ delay: 300 });
    await button('Allow 2 selected').click();
    await Promise.all([calls[0].result, calls[1].result]);
    expect(ran()).toEqual([{ path: '/w/1' }, { path: '/w/edited' }]);
    expect(await box.json('grants')).toMatchObject([{ scope: 'any arguments' }]);
    await card(2).getByLabel('Select').check();
    await button('Select all shown').click();
    await button('Deny 2 selected').click();
    for (const at of [2, 3]) expect(textOf(await calls[at].result)).toContain(`Not ${at}`);
  });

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
    await card(0).getByText('No diff: the path is edited.').waitFor();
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
});
