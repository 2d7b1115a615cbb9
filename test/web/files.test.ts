import { describe, expect, test } from 'vitest';
import { statusOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { useBrowser, WITH_FILES } from './browser.js';

describe.skipIf(lacks('Chromium'))('changes of one file that are allowed together', () => {
  const { open } = useBrowser();

  async function allowTogether(tool, changes) {
    const inbox = await open(WITH_FILES);
    const path = inbox.box.write('files/list.txt', 'milk\nbread\n');
    const results = [];
    for (const change of changes) results.push((await inbox.ask(tool, { path, ...change })).result);
    for (const at of [0, 1]) await inbox.card(at).getByLabel('Select').click({ delay: 600 });
    await inbox.button('Allow 2 selected').click();
    return { ...inbox, results, read: () => inbox.box.read('files/list.txt') };
  }

  test('run in turn, so that both edits land', async () => {
    const { results, read } = await allowTogether('fs__edit_file', [
      { edits: [{ oldText: 'milk', newText: 'tea' }] },
      { edits: [{ oldText: 'bread', newText: 'rice' }] },
    ]);
    expect([...(await Promise.all(results)).map(statusOf), read()]).toEqual(['ran', 'ran', 'tea\nrice\n']);
  });

  test('are each checked against the file as it then is, so the second overwrite gets a new card', async () => {
    const { page, card, read } = await allowTogether('fs__write_file', [
      { content: 'tea\n' },
      { content: 'rice\n' },
    ]);
    await card(2).getByText('The file changed after the last approval').waitFor();
    expect(await card(2).locator('.removed').innerText()).toContain(`-${read().trim()}`);
    await expect
      .poll(async () => (await page.locator('.result strong').allInnerTexts()).sort())
      .toEqual(['Not run.', 'Ran.']);
  });
});
