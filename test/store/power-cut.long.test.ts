import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { connect, ScriptedClient, statusOf } from '../support/client.js';
import { lacks } from '../support/needs.js';
import { CLI, Sandbox, start } from '../support/sandbox.js';

describe.skipIf(lacks('strace'))('under strace', () => {
  test('a spent approval is on the disk before its call runs, and an allowed call waits for no disk', async () => {
    const box = new Sandbox({ rules: [{ allow: 'echo' }], holdSeconds: 0 });
    const first = await connect(box);
    await first.call('shell');
    await box.cli('approve', (await box.pending())[0].id);

    const watching = [
      '-qq',
      '-y',
      '-s',
      '400',
      '-e',
      'trace=fsync,fdatasync,write,writev',
      '-o',
      box.path('trace'),
    ];
    const child = start('strace', [...watching, process.execPath, CLI, 'run'], { env: box.env });
    const client = await new ScriptedClient().overStdio(child).open();
    for (const tool of ['echo', 'echo', 'shell']) expect(statusOf(await client.call(tool))).toBe('ran');
    child.stdin.end();
    await once(child, 'close');

    const beforeEachRun = box
      .read('trace')
      .split(/^write.*tools\/call.*$/m)
      .slice(0, -1);
    const waits = beforeEachRun.map((part) => /sync\(.*store\.db-wal/.test(part));
    expect(waits.slice(1)).toEqual([false, true]);
  });
});
