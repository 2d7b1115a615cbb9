import AxeBuilder from '@axe-core/playwright';
import { describe, expect, test } from 'vitest';
import { sandboxWithInbox } from '../support/inbox.js';
import { lacks } from '../support/needs.js';
import { agentIn, withServers } from '../undo/setup.js';
import { useBrowser } from './browser.js';

describe.skipIf(lacks('Chromium'))('Undo in History', () => {
  const { visit } = useBrowser();

  test.each([390, 1280])(
    'at %i px a call shows its diff, and is undone alone or with its conversation',
    async (width) => {
      const box = withServers(await sandboxWithInbox());
      const source =
        'export function total(items) {\n  return items.reduce((sum, { price }) => sum + price, 0);\n}\n';
      box.write('files/total.js', source);
      const { write, sh } = await agentIn(box);
      await sh('mkdir notes; echo "<b>plan</b>" > notes/plan.md');
      await write('total.js', 'oops\n');
      const { page, button, shoot } = await visit((await box.cli('inbox', '--print')).stdout.trim(), {
        viewport: { width, height: 800 },
      });
      await button('History').click();
      await page.getByText('fs/write_file').click();
      await page.getByText('+oops').waitFor();
      await shoot(`undo-${width}`);
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);

      await button('Undo').click();
      await button('Redo').waitFor();
      expect(box.read('files/total.js')).toBe(source);
      await button('Redo').click();
      await button('Undo').waitFor();
      box.write('files/total.js', 'mine');
      await button('Undo the conversation (2 calls)').click();
      await page.getByRole('alert').getByText('Changed since').waitFor();
      await page.getByText('sh/run').click();
      await page.getByText('+<b>plan</b>').waitFor();
      await shoot(`undo-refused-${width}`);

      box.write('files/total.js', 'oops\n');
      await button('Undo the conversation (2 calls)').click();
      await expect.poll(() => page.getByText('Undone', { exact: true }).count()).toBe(2);
      expect([box.read('files/total.js'), box.read('files/notes/plan.md')]).toEqual([source, undefined]);
    },
  );
});
