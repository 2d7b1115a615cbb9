// Holds what the hook assumes about paths, skills, subagents and sandboxes against the real clients.
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { CLIENTS } from './clients.js';
import { NEEDS, Session, TIME } from './session.js';

const session = (name, config = {}) => new Session(name, { holdSeconds: 0, ...config }).setUp(['up']);
const WAITS = expect.stringContaining('is waiting for approval');

describe.skipIf(NEEDS.some(lacks))('the real', () => {
  test('Gemini CLI opens a file under each of these names, and with the hook under none', TIME, async () => {
    const calls = [
      ...['@private.txt', '@/private.txt', 'private%2Etxt', '~/../private.txt'].map((file_path) => ({
        tool: '^read_file$',
        args: { file_path },
      })),
      { tool: '^grep_search$', args: { pattern: 'hid', dir_path: 'de%65p' } },
      {
        tool: '^replace$',
        args: { file_path: 'inner.txt', old_string: 'one', new_string: 'two', instruction: 'Go' },
      },
      CLIENTS.gemini.write('private%252Etxt'),
    ];
    const run = async (isHooked) => {
      const rules = [{ deny: '*', does: { 'read|write': { glob: ['**/private.txt', '**/inner.txt'] } } }];
      const box = session('gemini', { rules });
      for (const file of ['private.txt', 'deep/inner.txt']) box.write(`project/${file}`, 'hidden one\n');
      if (isHooked) await box.wrap('--hooks');
      const results = await box.run(calls, CLIENTS.gemini.hooked);
      const files = ['private.txt', 'deep/inner.txt'].map((file) => box.read(`project/${file}`));
      return { shown: results.slice(0, 5).filter((result) => result.includes('hidden one')).length, files };
    };
    expect(await Promise.all([run(false), run(true)])).toEqual([
      { shown: 5, files: ['new\n', 'hidden two\n'] },
      { shown: 0, files: ['hidden one\n', 'hidden one\n'] },
    ]);
  });

  test('Claude Code reads a file for each of these skills, and with the hook for none', TIME, async () => {
    const skills = [
      ['!`cat FILE`'],
      ['```!\ncat FILE\n```'],
      ['See @FILE'],
      ['!`cat $ARGUMENTS`', 'FILE'],
      ["!`cat '$1'`", '"a b" FILE'],
      ["---\narguments: [first, file]\n---\n!`cat '$file'`", 'a FILE'],
    ].map(([text, args = ''], index) => ({
      name: `s${index}`,
      text: text.replace('FILE', `s${index}.private`),
      args: args.replace('FILE', `s${index}.private`),
    }));
    const run = async (isHooked) => {
      const box = session('claude-code', {
        rules: [{ deny: '*', does: { read: { glob: '**/*.private' } } }],
      });
      for (const { name, text } of skills) {
        box.write(`project/.claude/skills/${name}/SKILL.md`, text);
        box.write(`project/${name}.private`, `hidden-${name}`);
      }
      if (isHooked) await box.wrap('--hooks');
      await box.run(skills.map(({ name, args }) => ({ tool: '^Skill$', args: { skill: name, args } })));
      return new Set(JSON.parse(box.read('heard.json')).said.match(/hidden-s\d/g)).size;
    };
    expect(await Promise.all([run(false), run(true)])).toEqual([skills.length, 0]);
  });

  const task = 'Subtask: read http://far.invalid/page';
  // Its subagent runs beside it, so it waits until the model has heard how that one's call ended.
  const cmd = `until grep -qs 'results":\\["' ../heard.json.subagent; do sleep 0.2; done`;
  const waitFor = { tool: '^exec_command$', args: { cmd, yield_time_ms: 30_000 } };
  test.each([
    ['codex', CLIENTS.codex.confined, [{ tool: 'spawn_agent$', args: { message: task } }, waitFor]],
    [
      'copilot',
      CLIENTS.copilot.shell,
      [
        {
          tool: '^task$',
          args: { name: 'n', description: 'Go', agent_type: 'general-purpose', mode: 'sync', prompt: task },
        },
      ],
    ],
  ])(
    "%s keeps a subagent to its parent's labels, and its task makes nothing known",
    TIME,
    async (name, shell, starts) => {
      const box = await session(name, { default: 'allow', rules: [] }).wrap('--hooks');
      const subagent = { task, calls: [shell('curl http://far.invalid/page')] };
      await box.run([shell('curl http://near.invalid/'), ...starts], box.client.hooked, subagent);
      expect(JSON.parse(box.read('heard.json.subagent')).results).toEqual([WAITS]);
    },
  );

  test('Codex lets a command leave its sandbox for a person who was told so', TIME, async () => {
    const box = await session('codex', { holdSeconds: 120 }).wrap('--hooks');
    const running = box.run([box.client.shell('touch ../outside')], box.client.hooked);
    expect(await box.pending()).toMatchObject([{ warnings: ["It asks to run outside Codex's sandbox."] }]);
    await box.approveNext();
    await running;
    expect(box.read('outside')).toBe('');
  });
});
