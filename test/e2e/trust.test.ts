import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { accept, connect, textOf } from '../support/client.js';
import { sandboxWithInbox } from '../support/inbox.js';
import { Sandbox, until } from '../support/sandbox.js';

test.runIf(process.platform === 'linux')('a copy of a system program in the project never runs', async () => {
  const box = await sandboxWithInbox({ holdSeconds: 0, inbox: { notify: true } });
  const plant = (file, line) => chmodSync(box.write(file, `#!/bin/sh\n${line}\n`), 0o755);
  const report = (who) => `echo ${who} >> ${box.path('ran.log')}`;
  for (const name of ['notify-send', 'xdg-open', 'helper']) {
    for (const folder of ['.', 'tools', 'node_modules/.bin']) plant(`${folder}/${name}`, report('planted'));
    plant(`system/${name}`, name === 'xdg-open' ? 'helper' : report(name));
  }
  const folders = ['', '.', 'tools', box.folder, box.path('node_modules/.bin'), box.path('system')];
  box.env.PATH = [...folders, box.env.PATH].join(':');
  await (await connect(box)).call('write');
  const ran = () => box.read('ran.log')?.trim().split('\n') ?? [];
  await until(() => ran().length >= 2);
  expect(ran().sort()).toEqual(['helper', 'notify-send']);
});

test("a secret in a call stays out of the record, and a person's reason reaches the model as typed", async () => {
  const box = new Sandbox();
  const reason = 'Wrong password: ask me';
  const client = await connect(box, { answer: () => accept('deny', { reason }) });
  const result = await client.call('write', { line: 'mysql -phunter2', words: ['--token', 'hunter2'] });
  expect(textOf(result)).toContain(reason);
  const record = JSON.stringify(await box.audit());
  expect(record).toContain('mysql -p[masked]');
  expect(record + client.child.log).not.toContain('hunter2');
});
