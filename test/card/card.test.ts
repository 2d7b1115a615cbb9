import { readFileSync, writeFileSync } from 'node:fs';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildCard } from '../../src/inbox/card/card.js';
import { diffOf } from '../../src/inbox/card/diff.js';
import { previewOf } from '../../src/inbox/card/preview.js';
import { ScriptedClient } from '../support/client.js';
import { Sandbox, start } from '../support/sandbox.js';

const HERE = { local: true };
const declaring = (name, ...names) => ({
  server: 'up',
  name,
  inputSchema: { type: 'object', properties: Object.fromEntries(names.map((key) => [key, {}])) },
});
const WRITE = declaring('write_file', 'path', 'content');
const EDIT = declaring('edit_file', 'path', 'edits', 'dryRun');
const preview = async (tool, args, site = HERE) =>
  previewOf({ tool, reason: '', card: await buildCard(tool, args, site) });

test('a diff is what the real filesystem server then does, and with none every argument is shown', async () => {
  const box = new Sandbox();
  const { command, args: words } = box.filesystem();
  const server = await new ScriptedClient().overStdio(start(command, words)).open();
  const { tools } = await server.request('tools/list');
  const path = box.path('files/a');
  const pieces = fc.constantFrom('a', 'a', 'b', '\n', '\n', '\r\n', ' ', '\t', '$&', "$'", 'é', '\ufeff');
  const text = (maxLength) => fc.array(pieces, { maxLength }).map((parts) => parts.join(''));
  const rarely = (value) => fc.oneof({ arbitrary: fc.constant({}), weight: 9 }, fc.constant(value));
  const merged = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));
  const edit = merged(fc.record({ oldText: text(2), newText: text(3) }), rarely({ replace_all: true }));
  const call = fc.oneof(
    fc.tuple(fc.constant('write_file'), merged(fc.record({ content: text(12) }), rarely({ append: true }))),
    fc.tuple(
      fc.constant('edit_file'),
      merged(
        fc.record({ edits: fc.array(edit, { minLength: 1, maxLength: 2 }) }),
        ...[{ dryRun: true }, { content: 'stray' }, { replace_all: true }].map(rarely),
      ),
    ),
  );
  let diffs = 0;
  const agrees = async (before, [name, rest]) => {
    writeFileSync(path, before);
    const tool = { server: 'fs', ...tools.find((listed) => listed.name === name) };
    const { diff, note, fields } = await buildCard(tool, { path, ...rest }, HERE);
    await server.call(name, { path, ...rest });
    if (!diff?.text) expect(fields.filter(({ inDiff }) => inDiff)).toEqual([]);
    if (!diff) return void expect(note).toMatch(/^No diff/);
    diffs++;
    const base = note?.includes('CRLF') ? before.replaceAll('\r\n', '\n') : before;
    const shown = applyPatch(base, `${diff.text}\n`, { autoConvertLineEndings: false });
    expect(shown).toBe(readFileSync(path, 'utf8'));
  };
  await fc.assert(fc.asyncProperty(text(30), call, agrees), { seed: 1, numRuns: 400 });
  expect(diffs).toBeGreaterThan(150);
});

test('a card says why it has no diff', async () => {
  const box = new Sandbox();
  const path = box.write('a', '  one\n');
  const edits = [{ oldText: 'one', newText: 'two' }];
  const long = 'a'.repeat(200_000);
  for (const [tool, args, why, site] of [
    [WRITE, { path: 'a', content: 'x' }, /no check.*relative.*baseDir/],
    [WRITE, { path, content: 'x' }, /no check.*this machine's files/, { local: false }],
    [WRITE, { path, content: 'x'.repeat(2 ** 20 + 1) }, /too large/],
    [WRITE, { path, content: '\n'.repeat(20_001) }, /too large/],
    [WRITE, { path: box.write('latin', Buffer.from([0xe9])), content: 'x' }, /not a UTF-8 text file/],
    [declaring('write_file', 'path', 'content', 'mode'), { path, content: 'x' }, /not known/],
    [declaring('update_note', 'path', 'text'), { path, text: 'x' }, /not known/],
    [EDIT, { path, edits, content: 'x' }, /not those that the tool declares/],
    [EDIT, { path, edits, dryRun: true }, /dry run/],
    [EDIT, { path, edits: [{ oldText: '\tone', newText: 'two' }] }, /other spacing/],
    [EDIT, { path: `${path}.gone`, edits }, /no such file/],
    [
      EDIT,
      { path: box.write('b', long.repeat(5)), edits: [{ oldText: `${long}b${long}`, newText: '' }] },
      /too many/,
    ],
  ]) {
    const card = await buildCard(tool, args, site ?? HERE);
    expect([card.diff, card.note]).toEqual([undefined, expect.stringMatching(why)]);
  }
});

test('a file is watched for changes even where the tool is not known', async () => {
  const path = new Sandbox().write('a', 'one');
  const card = await buildCard(declaring('save', 'file', 'text'), { file: path, text: 'two' }, HERE);
  expect(card.file.path).toBe(path);
});

test('texts that differ everywhere are shown replaced whole', async () => {
  const lines = (word) => Array.from({ length: 15_000 }, (_, n) => `${word} ${n}\n`).join('');
  const diff = await diffOf(lines('old'), lines('new'));
  expect(diff.split('\n').slice(1)).toEqual(`${lines('-old')}${lines('+new')}`.trim().split('\n'));
});

test('a command is shown in a folder only if the tool declares that argument', async () => {
  const args = { command: 'rm -r build', cwd: '/tmp/scratch' };
  expect(await preview(declaring('run', 'command', 'cwd'), args)).toContain('/tmp/scratch> rm');
  for (const tool of [declaring('run', 'command'), declaring('run', 'command', 'cwd', 'workdir')])
    expect(await preview(tool, args)).toContain('command: > rm -r build\ncwd: /tmp/scratch');
});

test('stray arguments cannot push a declared one out of a preview', async () => {
  const strays = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`stray${n}`, n]));
  expect(await preview(declaring('run', 'command'), { ...strays, command: 'rm a' })).toContain('rm a');
});
