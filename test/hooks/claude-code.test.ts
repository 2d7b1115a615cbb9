import { describe, expect, test } from 'vitest';
import { AT_THE_TERMINAL, answerRequest } from '../../src/inbox/requests/answers.js';
import { presentOf } from '../../src/store/audit/calls/present.js';
import { readEntries } from '../../src/store/audit/history.js';
import { openStore } from '../../src/store/store.js';
import { HookBox, NO_ENV } from '../support/hooks.js';
import { inboxApi } from '../support/inbox.js';
import { freePort } from '../support/sandbox.js';

const PUSH = { command: 'git push origin main', description: 'Push' };

describe('before a tool', () => {
  test('a rule allows, a rule denies, and the default alone says nothing', async () => {
    const box = new HookBox({ default: 'allow' });
    expect(await box.says('Bash', { command: 'cat src/a.txt' })).toBe('allow');
    expect(await box.says('Bash', PUSH)).toBe('nothing');
    const { says, reason } = await box.claude('Read', { file_path: box.path('project/.env') });
    expect(says).toBe('deny');
    expect(reason).toMatch(
      /^Nothing ran: the call to claude-code\/Read was denied by rule 1.*Keys stay here/,
    );
    expect(await box.says('Bash', { command: 'cat ../.env' }, { cwd: box.path('project/src') })).toBe('deny');
    expect((await box.audit()).map(({ status }) => status)).toEqual([
      'approved',
      'approved',
      'denied',
      'denied',
    ]);
  });

  test("an allow does not answer the client's own questions, or lift its plan mode", async () => {
    const box = new HookBox({ rules: [{ allow: '*' }] });
    expect(await box.says('ExitPlanMode', { plan: 'Do it' })).toBe('nothing');
    expect(await box.says('Write', { file_path: 'b', content: '' }, { permission_mode: 'plan' })).toBe(
      'nothing',
    );
  });

  test('the project stays where the conversation began', async () => {
    const box = new HookBox({ holdSeconds: 0 });
    const write = { file_path: box.write('other/b.txt', ''), content: '' };
    const prompt = { session_id: 's1', cwd: box.project, hook_event_name: 'UserPromptSubmit', prompt: 'Go' };
    expect(await box.hook('claude-code', prompt)).toEqual({ code: 0, stderr: '', output: undefined });
    expect(await box.says('Write', write, { cwd: box.path('other') })).toBe('pending');
    expect(await box.says('Write', write, { cwd: box.path('other'), session_id: 's2' })).toBe('allow');
  });

  test('a config in the working folder is not used', async () => {
    const box = new HookBox();
    box.env.MCP_APPROVAL_PROXY_CONFIG = '';
    box.write('project/proxy.config.json', '{ "rules": [{ "allow": "*" }] }');
    const said = box.says('Bash', PUSH);
    await box.cli('deny', (await box.pending())[0].id);
    expect(await said).toBe('deny');
  });
});

describe('an asked call', () => {
  test('is pending after the hold, and a reworded retry runs once on the approval', async () => {
    const box = new HookBox({ holdSeconds: 0 });
    expect(await box.says('Bash', PUSH)).toBe('pending');
    expect(await box.says('Bash', { ...PUSH, description: 'Push again' })).toBe('pending');
    await box.approveNext();
    expect(await box.says('Bash', PUSH, { cwd: box.path('project/src') })).toBe('pending');
    expect(await box.claude('Bash', { ...PUSH, description: 'Now' })).toMatchObject({
      says: 'allow',
      edited: undefined,
    });
    expect(await box.says('Bash', PUSH)).toBe('pending');
  });

  test('serves the inbox while it waits, and hands on an edit', async () => {
    const port = await freePort();
    const box = Object.assign(new HookBox({ inbox: { port, notify: false } }), {
      inbox: `http://127.0.0.1:${port}`,
    });
    const said = box.claude('Bash', PUSH, { tool_use_id: 'u' });
    const [{ id, revision }] = await box.pending();
    const edited = { command: 'git push origin draft' };
    expect(
      await inboxApi(box, `requests/${id}/answer`, {
        allow: true,
        revision,
        argumentsText: JSON.stringify(edited),
      }),
    ).toMatchObject({ http: 200 });
    expect(await said).toMatchObject({ says: 'allow', edited });
    const after = box.event('Bash', edited, { hook_event_name: 'PostToolUse', tool_use_id: 'u' });
    const { output } = await box.hook('claude-code', after);
    expect(output.hookSpecificOutput.additionalContext).toMatch(/approver changed.*origin draft/);
  });

  test('shows an edit as a diff, and is asked again if the file changes under it', async () => {
    const box = new HookBox({ holdSeconds: 0, preset: 'read-only' });
    const edit = box.event('Edit', {
      file_path: box.path('project/src/a.txt'),
      old_string: 'hello',
      new_string: 'bye',
    });
    expect((await box.hook('claude-code', edit)).output.systemMessage).toMatch(/-hello\n.*\+bye/);
    await box.approveNext();
    box.write('project/src/a.txt', 'hello hello\n');
    expect((await box.claude('Edit', edit.tool_input)).reason).toContain('The file changed');
  });

  test('a grant for the exact call holds however it is described, in that folder alone', async () => {
    const box = new HookBox({ holdSeconds: 0 });
    await box.says('Bash', PUSH);
    const [{ id }] = await box.pending();
    const store = await openStore(box.path('state/store.db'));
    await answerRequest(store, id, { allow: true, remember: { scope: 'call' } }, AT_THE_TERMINAL);
    await store.close();
    await box.says('Bash', PUSH);
    expect((await box.claude('Bash', { ...PUSH, description: 'Again' })).reason).toMatch(/^Allowed by grant/);
    expect(await box.says('Bash', PUSH, { cwd: box.path('project/src') })).toBe('pending');
  });

  test('follows a config that is saved meanwhile', async () => {
    const box = new HookBox();
    const said = box.says('Bash', PUSH);
    await box.pending();
    box.configure({ rules: [NO_ENV, { allow: 'claude-code/Bash' }] });
    expect(await said).toBe('allow');
  });

  test("is answered before the client's time limit, whatever the hold", async () => {
    const box = new HookBox({ holdSeconds: 3000 });
    const { code, output, stderr } = await box.hook(
      'claude-code',
      box.event('Bash', PUSH),
      '--time-limit',
      '4',
    );
    // On a busy machine the deadline may come first. Either way it has ended by itself, and blocks.
    expect(code === 2 ? stderr : output.hookSpecificOutput.permissionDecisionReason).toMatch(
      /is waiting for approval|no answer within/,
    );
  });
});

describe('after a tool', () => {
  test('the call is running until its outcome is recorded, once, without its result', async () => {
    const box = new HookBox();
    const before = box.event('Bash', { command: 'ls' });
    await box.hook('claude-code', before);
    const store = await openStore(box.path('state/store.db'));
    const [decision] = await readEntries(store, {}, 'asc', 1);
    const old = { ...decision, time: new Date(Date.now() - 60_000).toISOString() };
    const story = { first: old, decision: old };
    expect((await store.read((db) => presentOf(db, [story])))(story).state).toBe('running');
    await store.close();

    const after = {
      ...before,
      hook_event_name: 'PostToolUseFailure',
      error: 'private output',
      duration_ms: 7,
    };
    for (const _ of [1, 2]) expect((await box.hook('claude-code', after)).code).toBe(0);
    const record = await box.audit();
    expect(record.slice(1)).toMatchObject([
      { id: decision.id, kind: 'outcome', status: 'error', durationMs: 7 },
    ]);
    expect(JSON.stringify(record)).not.toContain('private output');
  });
});

describe('a failure blocks, and says the way out', () => {
  const blocked = (cause) => ({ code: 2, output: undefined, stderr: expect.stringMatching(cause) });

  test.each([
    ['nothing', () => '', /not JSON/],
    ['a list', () => '[]', /not a JSON object/],
    ['a key twice', () => '{"a":1,"a":2}', /key twice/],
    ['no tool', (box) => box.event(undefined, {}), /no "tool_name"/],
    ['no arguments', (box) => box.event('Bash', null), /no object as "tool_input"/],
    ['arguments as plain text', (box) => box.event('Bash', 'ls'), /"tool_input" that is not JSON/],
    ['a relative folder', (box) => box.event('Bash', {}, { cwd: 'here' }), /not an absolute path/],
    ['another event', (box) => box.event('Bash', {}, { hook_event_name: 'toString' }), /for the event/],
  ])('%s as input', async (_name, inputFor, cause) => {
    const box = new HookBox({ rules: [{ allow: '*' }] });
    expect(await box.hook('claude-code', inputFor(box))).toEqual(blocked(cause));
  });

  test('a broken config or store', async () => {
    const box = new HookBox({ rules: [{ allow: '*' }] });
    const event = box.event('Bash', { command: 'ls' });
    box.write('state/store.db', 'This is not a database. '.repeat(100));
    expect(await box.hook('claude-code', event)).toEqual(blocked(/Cannot open.* not a database\. Check/));
    box.write('proxy.config.json', '{ "rules": ');
    expect(await box.hook('claude-code', event)).toEqual(
      blocked(/proxy\.config\.json.*unwrap claude-code --hooks/s),
    );
  });

  test('input that never ends', async () => {
    const child = new HookBox().spawn(['hook', 'claude-code', '--time-limit', '1'], { stdio: 'pipe' });
    await expect.poll(() => child.exitCode).toBe(2);
  });
});
