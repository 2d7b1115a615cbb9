import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HookBox, NO_ENV } from '../support/hooks.js';
import { CLI, runToEnd } from '../support/sandbox.js';

const STATUS = ['Bash', { command: 'git status' }];
const READ_ENV = ['Bash', { command: 'cat .env' }];

/** A box whose hook has run once, with the two files that it kept. */
async function warmed() {
  const box = new HookBox({ holdSeconds: 0 });
  mkdirSync(box.state);
  await box.says(...STATUS);
  const [config, code, ...others] = readdirSync(box.path('state/cache'))
    .map((name) => box.path('state/cache', name))
    .sort((a, b) => statSync(a).size - statSync(b).size);
  expect(others).toEqual([]);
  return { box, config, code };
}

/** When the code in the file was first kept. It starts anew if V8 or the seal turns the file down. */
const firstKept = (file) => readFileSync(file).readDoubleLE(32);

test('later hooks start from what the first one kept, and answer the same', async () => {
  const { box, config, code } = await warmed();
  const before = [statSync(config).ino, firstKept(code)];
  expect([await box.says(...STATUS), await box.says(...READ_ENV)]).toEqual(['allow', 'deny']);
  expect([statSync(config).ino, firstKept(code)]).toEqual(before);
});

test('an edit of the config counts at once, and a faulty one blocks every time', async () => {
  const { box } = await warmed();
  box.configure({ rules: [NO_ENV, { deny: '*', does: { read: { command: 'git status' } } }] });
  expect([await box.says(...STATUS), await box.says(...STATUS)]).toEqual(['deny', 'deny']);
  for (const fault of [
    { deny: 'other', wehn: {} },
    { deny: 'other', when: { a: { matches: '(' } } },
  ]) {
    box.configure({ rules: [fault] });
    for (const _ of ['first', 'second'])
      expect(await box.hook('claude-code', box.event(...STATUS))).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('rules[0]'),
      });
  }
});

test.for([
  [
    'is damaged in the middle',
    (file, bytes) => writeFileSync(file, bytes.fill(0xff, bytes.length >> 1, bytes.length - 1)),
  ],
  ['is cut short', (file, bytes) => writeFileSync(file, bytes.subarray(0, 9))],
  ['others may write', (file) => chmodSync(file, 0o666)],
])('a kept file that %s is not used, and is made anew', async ([, spoil]) => {
  const { box, config, code } = await warmed();
  const before = [statSync(config).ino, firstKept(code)];
  for (const file of [config, code]) spoil(file, readFileSync(file));
  expect(await box.says(...READ_ENV)).toBe('deny');
  expect(statSync(config).ino).not.toBe(before[0]);
  expect(firstKept(code)).toBeGreaterThan(before[1]);
});

test('a rule with a variable is checked at every start', async () => {
  const { box } = await warmed();
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the config's own syntax
  box.configure({ rules: [{ deny: 'other', when: { path: { glob: '${PATTERN}' } } }] });
  box.env.PATTERN = '*.pem';
  expect(await box.says(...STATUS)).toBe('allow');
  box.env.PATTERN = '!x';
  await expect(box.says(...STATUS)).rejects.toThrow('rules[0].when');
});

test.skipIf(process.platform === 'win32')('a hook whose state folder cannot be found blocks', async () => {
  const box = new HookBox();
  const line = 'mkdir gone && cd gone && rmdir ../gone && echo "$3" | "$1" "$2" hook claude-code';
  const words = [process.execPath, CLI, JSON.stringify(box.event(...STATUS))];
  const env = { ...box.env, MCP_APPROVAL_PROXY_HOME: 'state' };
  expect(await runToEnd('sh', ['-c', line, 'sh', ...words], { env, cwd: box.folder })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Blocked'),
  });
});

test('no call can write the kept files, even where the rules allow everything', async () => {
  const { box, code } = await warmed();
  box.configure({ rules: [{ allow: '*' }] });
  expect(await box.says('Write', { file_path: box.path('other'), content: '' })).toBe('allow');
  expect(await box.says('Write', { file_path: code, content: '' })).toBe('deny');
  expect(await box.says('Bash', { command: `cp src/a.txt ${code}` })).toBe('deny');
});
