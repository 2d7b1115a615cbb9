import { describe, expect, test } from 'vitest';
import { HookBox } from '../support/hooks.js';

const FETCHES = { holdSeconds: 0, rules: [{ allow: '*', does: { fetch: true } }] };
const TASK = 'Read https://far.example/page';
const curl = (url) => ({ command: `curl ${url}` });
const waits = ({ output }) => /is waiting for approval/.test(JSON.stringify(output));

describe('after untrusted text, a destination in a prompt is asked about', () => {
  const SHELLS = { gemini: ['run_shell_command', { hook_event_name: 'BeforeTool' }] };

  async function isAskedAfter(box, client, prompt) {
    const [tool, more] = SHELLS[client] ?? ['Bash', {}];
    const hook_event_name = client === 'gemini' ? 'BeforeAgent' : 'UserPromptSubmit';
    await box.hook(client, box.event(tool, curl('https://near.example/'), more));
    await box.hook(client, { session_id: 's1', cwd: box.project, hook_event_name, prompt: TASK, ...prompt });
    return waits(await box.hook(client, box.event(tool, curl('https://far.example/page'), more)));
  }

  test.each([
    ['claude-code', {}, false],
    ['claude-code', { source: 'user' }, false],
    ['claude-code', { source: 'schedule_wakeup' }, true],
    ['codex', {}, false],
    ['codex', { agent_id: 'a' }, true],
    ['codex', { prompt: `<subagent_notification>${TASK} </subagent_notification>` }, true],
    ['gemini', {}, false],
    ['gemini', { prompt: `See @a.md\n--- Content from referenced files ---\n${TASK}` }, true],
  ])('in %s with %j: %s', async (client, prompt, isAsked) => {
    expect(await isAskedAfter(new HookBox(FETCHES), client, prompt)).toBe(isAsked);
  });

  test('if a model scheduled that prompt, in any conversation', async () => {
    const box = new HookBox(FETCHES);
    await box.claude('CronCreate', { cron: '* * * * *', prompt: TASK }, { session_id: 'earlier' });
    expect(await isAskedAfter(box, 'claude-code', {})).toBe(true);
  });
});

test("Copilot CLI's subagents share the labels and the project of the conversation that began them", async () => {
  const box = new HookBox(FETCHES);
  const send = (sessionId, parentAgentId, more) =>
    box.hook('copilot', {
      sessionId,
      parentAgentId,
      agentId: parentAgentId && sessionId,
      cwd: box.project,
      ...more,
    });
  const bash = (toolArgs) => ({ toolName: 'bash', toolArgs });
  const elsewhere = { cwd: box.path('other') };
  box.write('other/a.txt', '');
  await send('main', undefined, { prompt: 'Go' });
  await send('child', 'main', { prompt: TASK });
  await send('grandchild', 'child', { prompt: TASK, ...elsewhere });
  expect(waits(await send('grandchild', 'child', bash(curl('https://near.example/'))))).toBe(false);
  expect(waits(await send('main', undefined, bash(curl('https://far.example/page'))))).toBe(true);
  expect(waits(await send('sibling', 'main', bash(curl('https://far.example/page'))))).toBe(true);
  expect(waits(await send('grandchild', 'child', { ...bash({ command: 'touch b' }), ...elsewhere }))).toBe(
    true,
  );
});
