import { mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { builtInRules } from '../../src/policy/built-in.js';
import { allows, denies } from '../support/judge.js';
import { tempFolder } from '../support/sandbox.js';

function tree() {
  const root = tempFolder();
  for (const folder of ['ok/deep/er', 'ok2', 'secret/inner'])
    mkdirSync(`${root}/${folder}`, { recursive: true });
  const links = {
    'ok/link': '../secret',
    'ok/inner': '../secret/inner',
    'ok/dangling': '../secret/new',
    'ok/caf\u00e9': '../secret',
    'ok/down': 'deep/er',
    'ok/loop': 'loop',
    alias: 'ok',
  };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, `${root}/${link}`);
  return root;
}

test('no spelling of a path in a denied folder gets past, or into an allowed one', async () => {
  const root = tree();
  const spellings = [
    'ok/../secret/a',
    'ok/link/new',
    'ok/link/not/yet/there',
    'ok/dangling',
    'ok/inner/../a',
    'ok/down/../../secret/a',
    'ok/cafe\u0301/a',
    'secret',
    'secret//./a',
    'ok/loop/a',
  ];
  for (const value of [
    ...spellings.map((name) => `${root}/${name}`),
    `${pathToFileURL(root)}/%73ecret/a`,
    'relative',
    `${root}/ok/a\0`,
    7,
    `/proc/self/root${root}/secret`,
  ]) {
    expect([
      value,
      await denies({ within: `${root}/secret` }, value),
      await allows({ within: `${root}/ok` }, value),
    ]).toEqual([value, true, false]);
  }
});

test('a folder takes in what is inside it under any name, and no sibling that starts alike', async () => {
  const root = tree();
  expect(await allows({ within: `${root}/ok` }, `${root}/alias/new/.file`)).toBe(true);
  expect(await allows({ within: `${root}/alias/` }, `${root}/ok/a`)).toBe(true);
  expect(await allows({ within: 'ok' }, `${root}/ok/a`, { folder: root })).toBe(true);
  expect(await allows({ within: '~/some-folder' }, `${homedir()}/some-folder/a`)).toBe(true);
  expect(
    await allows({ within: `${root}/ok` }, 'deep/a', { site: { local: true, baseDir: `${root}/ok` } }),
  ).toBe(true);
  expect(await allows({ within: `${root}/ok` }, `${root}/ok2/a`)).toBe(false);
  expect(await denies({ within: `${root}/secret` }, `${root}/ok/a`)).toBe(false);
  expect(await denies({ not: { within: `${root}/ok` } }, `${root}/ok/inner/../a`)).toBe(true);
});

test('globs match dot files, names with line breaks, and what a link leads to', async () => {
  const root = tree();
  symlinkSync('.env', `${root}/ok/harmless`);
  for (const name of ['.env', '.hidden/a\nb/.env', 'ok/harmless', 'ok/.env/', 'ok/.env/.'])
    expect([name, await denies({ glob: '**/.env' }, `${root}/${name}`)]).toEqual([name, true]);
  expect(await denies({ glob: '**/.env' }, `${root}/.env.example`)).toBe(false);
  expect(await denies({ glob: '**/secret/**' }, `${root}/secret`)).toBe(true);
  expect(await denies({ glob: '*.pem' }, `${root}/ok/a.pem`, { folder: '/elsewhere' })).toBe(true);
  expect(await allows({ glob: '*.md' }, `${root}/ok/a.md`, { folder: root })).toBe(false);
  expect(await allows({ glob: `${root}/alias/**/*.md` }, `${root}/ok/deep/a.md`)).toBe(true);
  expect(await allows({ glob: `${root}/ok/**/*.md` }, `${root}/ok/link/a.md`)).toBe(false);
});

test("a remote server's paths are judged as written, Windows ones with no regard to case or separator", async () => {
  const root = tree();
  const remote = { site: { local: false } };
  expect(await allows({ within: `${root}/ok` }, `${root}/ok/link/a`, remote)).toBe(true);
  expect(await allows({ within: 'C:\\Work' }, 'c:/work\\A.txt', remote)).toBe(true);
  for (const value of [
    'C:\\Work\\..\\Windows',
    'D:\\Work\\a',
    'C:\\Work\\a.txt:stream',
    'C:\\Work\\.. \\a',
    '\\\\?\\C:\\Work\\a',
    '~/a',
    'C:a',
  ]) {
    expect([value, await allows({ within: 'C:\\Work' }, value, remote)]).toEqual([value, false]);
  }
  expect(await denies({ within: '/srv/secret' }, '/srv/SECRET/a', remote)).toBe(true);
  expect(await denies({ glob: '**/.env' }, 'C:\\app\\.ENV', remote)).toBe(true);
});

test('the built-in rules find the state folder, config and inbox under other spellings, and little else', async () => {
  const root = tree();
  const scan = builtInRules({
    stateFolder: `${root}/secret`,
    configFile: `${root}/ok/rules.json`,
    inboxPort: 7391,
    script: `${root}/my clone/dist/cli.js`,
  });
  const actionFor = async (value) => (await scan({ nested: [{ value }] }, { local: true }))[0]?.action;
  for (const value of [
    `${root}/ok/link/store.db`,
    `cat "${root}/secret/inbox.key"`,
    `${root}/secret/proxy.config.json/../inbox.key`,
    ['mcp-approval-proxy', 'inbox', '--print'],
    "node /x/mcp-approval-proxy/dist/cli.js -c a.json 'approve' 1",
    `node "${root}/my clone/dist/cli.js" inbox --print`,
  ]) {
    expect([value, await actionFor(value)]).toEqual([value, 'deny']);
  }
  for (const value of [
    `${root}/alias/rules.json`,
    `${root}/secret/proxy.config.json`,
    'curl http://localhost:7391/api',
    'http://127.1:7391',
    'cd clone && node dist/cli.js approve 1',
  ])
    expect([value, await actionFor(value)]).toEqual([value, 'ask']);
  for (const value of [
    `${root}/secrets`,
    `${root}/ok/rules.json.bak`,
    'http://localhost:73910',
    'cd mcp-approval-proxy && npm test',
    'node dist/cli.js build',
    'plain words',
  ])
    expect([value, await actionFor(value)]).toEqual([value, undefined]);
});
