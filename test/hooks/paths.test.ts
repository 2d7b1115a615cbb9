import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HookBox } from '../support/hooks.js';

const EDIT = { old_string: 'hello', new_string: 'bye' };
const event = (box, name, args, hook_event_name = 'BeforeTool') => box.event(name, args, { hook_event_name });

async function says(box, name, args) {
  const { decision = 'nothing', reason } = (await box.hook('gemini', event(box, name, args))).output ?? {};
  return /is waiting for approval/.test(reason) ? 'pending' : decision;
}

test('Copilot CLI takes ~ for the name of a folder, so that reading is judged too', async () => {
  const box = new HookBox({ rules: [{ deny: '*', does: { read: { glob: '**/project/src/**' } } }] });
  const view = { sessionId: 's', cwd: box.project, toolName: 'view', toolArgs: { path: '~/../src/a.txt' } };
  expect((await box.hook('copilot', view)).output.permissionDecision).toBe('deny');
});

describe('the file that Gemini CLI will open is the one that is judged', () => {
  test.each([
    ['read_file', { file_path: '@.env' }, 'deny'],
    ['read_file', { file_path: '@/.env' }, 'deny'],
    ['read_file', { file_path: '%2Eenv' }, 'deny'],
    ['read_file', { file_path: '~/../.env' }, 'deny'],
    ['read_file', { file_path: '@src%2F..%2F.env' }, 'deny'],
    ['grep_search', { pattern: 'K', dir_path: '%2Eenv' }, 'deny'],
    ['read_file', { file_path: '..%2Fstate%2Fstore.db' }, 'deny'],
    ['read_file', { file_path: '@src/a.txt' }, 'allow'],
    ['write_file', { file_path: '100%.txt', content: '' }, 'allow'],
    ['replace', { file_path: 'src/a.txt', ...EDIT }, 'allow'],
    ['replace', { file_path: 'new.txt', old_string: '', new_string: 'a' }, 'allow'],
  ])('%s of %j gets %s', async (name, args, answer) => {
    expect(await says(new HookBox({ holdSeconds: 0 }), name, args)).toBe(answer);
  });

  test('a leading @ stays where something has that name', async () => {
    const box = new HookBox({ rules: [{ deny: '*', does: { write: { glob: '**/@types/**' } } }] });
    const write = { file_path: '@types/b.txt', content: '' };
    expect(await says(box, 'write_file', write)).toBe('allow');
    box.write('project/@types/a.txt', '');
    expect(await says(box, 'write_file', write)).toBe('deny');
  });

  test.each([
    ['write_file', { file_path: '@.gemini/settings.json', content: '{}' }],
    ['write_file', { file_path: '%2Egemini/settings%2Ejson', content: '{}' }],
    ['write_file', { file_path: '%252Egemini/settings.json', content: '{}' }],
    ['write_file', { file_path: '.gem\0ini/settings.json', content: '{}' }],
    ['write_file', { file_path: 'link', content: '{}' }],
    ['replace', { file_path: 'settings.json', ...EDIT }],
  ])('%s of %j goes to a person, though a rule allows everything', async (name, args) => {
    const box = new HookBox({ holdSeconds: 0, rules: [{ allow: '*' }] });
    symlinkSync(box.write('project/%2Egemini/settings.json', ''), box.path('project/link'));
    expect(await says(box, name, args)).toBe('pending');
  });

  test('also by the diff and by undo', async () => {
    const box = new HookBox({ holdSeconds: 0, preset: 'read-only' });
    const write = { file_path: '@src/a%2Etxt', content: 'bye\n' };
    const { output } = await box.hook('gemini', event(box, 'write_file', write));
    expect(output.systemMessage).toMatch(/-hello\n.*\+bye/);
    await box.approveNext();
    expect(await says(box, 'write_file', write)).toBe('allow');
    box.write('project/src/a.txt', 'bye\n');
    await box.hook('gemini', event(box, 'write_file', write, 'AfterTool'));
    expect(await box.cli('undo', '--since', '10m')).toMatchObject({ code: 0 });
    expect(box.read('project/src/a.txt')).toBe('hello\n');
  });
});
