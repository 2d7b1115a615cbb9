import { readdirSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { statusOf, textOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { fixtureServer } from '../support/story.js';
import { useBrowser } from './browser.js';

describe.skipIf(lacks('Chromium') || lacks('bash'))('a grant made on the page', () => {
  const { open } = useBrowser();

  async function grant({ page, button, ask }, tool, args, words) {
    await ask(tool, args);
    await page.getByLabel('Remember').selectOption({ label: words });
    await button('Allow').click();
    await button('Remembered 1').click();
    expect(await page.getByRole('listitem').innerText()).toContain(words);
  }

  test('lets a real shell run that prefix and nothing beside it', async () => {
    const shellIn = (baseDir) => ({ sh: { ...fixtureServer('shell', baseDir), baseDir } });
    const servers = (box) => shellIn(path.dirname(box.write('work/a.txt', 'kept')));
    const inbox = await open({ holdSeconds: 0, servers });
    const run = (command) => inbox.client.call('sh__run', { command });
    const work = inbox.box.path('work');
    const words = `commands starting with cat (reading within ${work}), in the project ${work}`;
    await grant(inbox, 'sh__run', { command: 'cat a.txt' }, words);
    expect(textOf(await run('cat ./a.txt | cat'))).toBe('kept');
    for (const line of [
      'rm a.txt',
      'cat ../upstream.log',
      'cat a.txt; rm a.txt',
      'cat $(rm a.txt)',
      'cat a.txt > b',
      'cat &>/dev/null rm a.txt',
    ])
      expect([line, statusOf(await run(line))]).toEqual([line, 'pending']);
    expect(readdirSync(inbox.box.path('work'))).toEqual(['a.txt']);
    await inbox.button('Revoke').click();
    await inbox.page.getByText('Nothing is remembered').waitFor();
    expect(statusOf(await run('cat ./a.txt'))).toBe('pending');
  });

  test('lets a real database be read and not changed', async () => {
    const inbox = await open({
      holdSeconds: 0,
      servers: (box) => ({ db: fixtureServer('sql', box.path('app.db')) }),
    });
    const database = new DatabaseSync(inbox.box.path('app.db'));
    onTestFinished(() => database.close());
    database.exec("CREATE TABLE users (name); INSERT INTO users VALUES ('ana')");
    const query = (sql) => inbox.client.call('db__query', { sql });
    await grant(inbox, 'db__query', { sql: 'SELECT 1' }, 'SQL that only reads');
    expect(textOf(await query('SELECT name FROM users'))).toBe('[{"name":"ana"}]');
    for (const sql of [
      'DELETE FROM users',
      'SELECT 1; DROP TABLE users',
      'SELECT * FROM users end; DROP TABLE users',
      "WITH a AS (SELECT 1) UPDATE users SET name = 'bo'",
    ])
      expect([sql, statusOf(await query(sql))]).toEqual([sql, 'pending']);
    expect(database.prepare('SELECT name FROM users').all()).toEqual([{ name: 'ana' }]);
  });
});
