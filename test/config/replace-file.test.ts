import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { replaceFile } from '../../src/base/system/replace-file.js';
import { tempFolder } from '../support/sandbox.js';

test('a file is replaced in one step, through its link, and keeps its mode and owner', async () => {
  const folder = tempFolder();
  const [file, link] = [`${folder}/file`, `${folder}/link`];
  writeFileSync(file, 'old');
  symlinkSync('file', link);
  chmodSync(file, 0o664);
  if (process.getuid() === 0) chownSync(file, 1234, 5678);
  const { mode, uid, gid, ino } = statSync(file);

  await replaceFile(link, 'new');
  expect(readFileSync(file, 'utf8')).toBe('new');
  expect(statSync(file)).toMatchObject({ mode, uid, gid });
  expect(statSync(file).ino).not.toBe(ino);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readdirSync(folder)).toEqual(['file', 'link']);
});

test('a replacement that fails leaves no draft behind', async () => {
  const folder = tempFolder();
  mkdirSync(`${folder}/inner`);
  await expect(replaceFile(`${folder}/inner`, 'new')).rejects.toMatchObject({ syscall: 'rename' });
  expect(readdirSync(folder)).toEqual(['inner']);
});
