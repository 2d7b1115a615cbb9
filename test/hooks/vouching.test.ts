import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { orNothing } from '../../src/effects/project.js';
import { HookBox } from '../support/hooks.js';
import { until } from '../support/sandbox.js';

const AUTO = { permission_mode: 'auto' };
const [LIST, TEST, PUSH] = ['ls src', 'npm test', 'git push origin main'].map((command) => ({ command }));
const RUNS_TESTS = { allow: '*', does: { run: { command: ['npm test', 'node --test'] } } };
const READS = { allow: '*', does: { read: true } };

function project(config = {}) {
  const scripts = { test: 'node --test', lint: 'tsc' };
  return new HookBox({ holdSeconds: 0, ...config }).commit({
    'package.json': JSON.stringify({ scripts }),
  });
}

describe('a call that may run is vouched for', () => {
  test("by a preset, unless it runs the project's code or the client has a reviewer", async () => {
    const box = project();
    expect(await box.says('Bash', LIST)).toBe('allow');
    expect(await box.says('Bash', TEST)).toBe('nothing');
    expect(await box.says('Bash', LIST, AUTO)).toBe('nothing');
  });

  test("by a rule of the user's, for what it covers and no more", async () => {
    const box = project({ rules: [RUNS_TESTS, READS] });
    expect(await box.says('Bash', TEST, AUTO)).toBe('allow');
    expect(await box.says('Bash', { command: 'npm test > out.txt' })).toBe('allow');
    expect(await box.says('Bash', { command: 'npm test > out.txt' }, AUTO)).toBe('nothing');
    expect(await box.says('Bash', { command: 'ls; npm test; npm run lint' })).toBe('nothing');
    expect(await box.says('Agent', { prompt: 'Go' }, AUTO)).toBe('nothing');
  });

  test('by a person, also where the client has a reviewer', async () => {
    const box = project();
    await box.says('Bash', PUSH, AUTO);
    await box.approveNext();
    expect(await box.says('Bash', PUSH, AUTO)).toBe('allow');
  });

  test('by a preset that is saved while it waits no more than by any other', async () => {
    const box = project({ preset: 'read-only', holdSeconds: 60 });
    const said = box.says('Bash', TEST);
    await box.pending();
    box.configure({ preset: 'coding' });
    expect(await said).toBe('nothing');
  });

  test('by a strategy that asks nobody only if it is read in full', async () => {
    const box = project({
      preset: undefined,
      rules: [],
      strategy: 'list',
      strategies: { list: { type: 'allowlist', tools: ['claude-code/*'] } },
    });
    expect(await box.says('Bash', LIST)).toBe('allow');
    expect(await box.says('Bash', { command: 'mystery' })).toBe('nothing');
  });
});

test('Copilot CLI is never told to allow, and still gets an edit', async () => {
  const box = project({ rules: [READS], holdSeconds: 60 });
  const event = (toolArgs) => ({ sessionId: 's', cwd: box.project, toolName: 'bash', toolArgs });
  const silence = { code: 0, stderr: '', output: undefined };
  expect(await box.hook('copilot', event(LIST))).toEqual(silence);
  expect(await box.hook('copilot', { ...event(), hookName: 'permissionRequest', toolInput: LIST })).toEqual(
    silence,
  );
  const said = box.hook('copilot', event(PUSH));
  await box.approveWith(LIST);
  expect((await said).output).toEqual({ modifiedArgs: LIST });
});

describe("Codex's request for approval", () => {
  /** What the hook says before the command, or else to the request that follows it. */
  async function answerTo(box, args, given = {}, name = 'Bash') {
    const before = box.event(name, args, { transcript_path: box.path('transcript.jsonl') });
    const payload = {
      type: 'function_call',
      call_id: before.tool_use_id,
      arguments: JSON.stringify(given),
      ...given.payload,
    };
    box.write('transcript.jsonl', `${JSON.stringify({ payload })}\n`);
    if ((await box.hook('codex', before)).output) return 'pending';
    const { output } = await box.hook('codex', { ...before, hook_event_name: 'PermissionRequest' });
    await box.hook('codex', { ...before, hook_event_name: 'PostToolUse' });
    return output?.hookSpecificOutput.decision.behavior ?? 'nothing';
  }
  const LEAVES = { sandbox_permissions: 'require_escalated' };

  test("is answered by a rule of the user's on a call that is read in full, and never by a preset", async () => {
    const box = project({ rules: [RUNS_TESTS, READS] });
    expect(await answerTo(box, LIST, LEAVES)).toBe('allow');
    expect(await answerTo(box, TEST, LEAVES)).toBe('nothing');
    expect(await answerTo(box, { command: 'touch b' }, LEAVES)).toBe('nothing');
    expect(await answerTo(box, LIST, { ...LEAVES, shell: './mine' })).toBe('nothing');
    expect(await answerTo(box, LIST, { payload: { call_id: 'another' } })).toBe('nothing');
  });

  test('is not answered for a command that was not judged, or for leave to reach a host', async () => {
    const box = project({ rules: [READS] });
    await box.hook('codex', box.event('Bash', LIST));
    for (const args of [{ command: 'pwd' }, { ...LIST, description: 'network-access example.com' }])
      expect(
        (await box.hook('codex', box.event('Bash', args, { hook_event_name: 'PermissionRequest' }))).output,
      ).toBeUndefined();
  });

  test('is answered by a person only if they were told that it leaves the sandbox', async () => {
    const box = project();
    await answerTo(box, PUSH);
    await box.approveNext();
    expect(await answerTo(box, PUSH, LEAVES)).toBe('pending');
    expect(await answerTo(box, PUSH)).toBe('nothing');
    expect(await box.pending()).toMatchObject([
      { warnings: [expect.stringContaining("outside Codex's sandbox")] },
    ]);
    await box.approveNext();
    expect(await answerTo(box, PUSH, LEAVES)).toBe('allow');
  });

  test.each([
    ['.codex', 'prefix_rule(pattern=["ls"], decision="prompt")', 'nothing'],
    [
      'project/.codex',
      "prefix_rule(\n  decision = 'prompt', # Mine\n  pattern = [['cat', '/bin/ls'], 'src'],\n)",
      'nothing',
    ],
    ['.codex', 'for p in ["l" + "s"]:\n  prefix_rule(pattern=[p], decision="prompt")', 'nothing'],
    ['.codex', 'prefix_rule(pattern=["l\\x73"], decision="pr\\x6fmpt")', 'nothing'],
    ['.codex', 'prefix_rule(pattern=["git", "push"], decision="prompt", justification="ls (#1)")', 'allow'],
    ['.codex', 'prefix_rule(pattern=["ls", "a \\"b\\""], decision="allow")', 'allow'],
  ])('with rules in %s that say %j gets %s', async (folder, rules, answer) => {
    const box = project({ rules: [READS] });
    box.write(`${folder}/rules/mine.rules`, rules);
    expect(await answerTo(box, LIST)).toBe(answer);
  });
});

test('a hook that was stuck past its limit blocks', async () => {
  const box = project();
  const pipe = box.path('pipe.json');
  execFileSync('mkfifo', [pipe]);
  const said = box.hook('claude-code', box.event('Bash', LIST), '--config', pipe, '--time-limit', '3');
  // This opens once the hook has begun to read, and its timers stand still until the pipe is closed.
  const writer = await until(() =>
    orNothing(() => openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK)),
  );
  const limit = Date.now() + 3000;
  await until(() => Date.now() > limit);
  writeSync(writer, JSON.stringify(box.config));
  closeSync(writer);
  expect(await said).toEqual({
    code: 2,
    output: undefined,
    stderr: expect.stringContaining('no answer within'),
  });
});
