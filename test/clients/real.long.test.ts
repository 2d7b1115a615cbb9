import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { hookClientNamed } from '../../src/clients/hookable.js';
import { NO_ENV } from '../support/hooks.js';
import { lacks } from '../support/needs.js';
import { CLIENTS } from './clients.js';
import { HOOK_FILES, mcp, NEEDS, Session, TIME } from './session.js';

const RULES = [
  NO_ENV,
  { allow: ['up/echo', 'plain/echo'] },
  { deny: ['up/search', 'plain/search'], reason: 'No searching.' },
  { ask: '*', does: { write: { glob: '**/asked.txt' } } },
  // Codex runs these outside its sandbox, which a preset cannot approve.
  { allow: 'codex/*', does: { write: { inProject: true } } },
];

const wrapped = (name, servers, ...flags) =>
  new Session(name, { rules: RULES }).setUp(servers).wrap(...flags);

describe.skipIf(NEEDS.some(lacks))('the real', () => {
  test.each(Object.keys(CLIENTS))('%s through wrap: allowed, denied, and asked once', TIME, async (name) => {
    const box = await wrapped(name, ['up']);
    const running = box.run([mcp('up', 'echo'), mcp('up', 'search'), mcp('up', 'write', { path: 'a' })]);
    const results = await box.answering(running, [{ check: () => expect(box.ran).toEqual(['echo']) }]);
    expect(results[1]).toContain('No searching.');
    expect(box.ran).toEqual(['echo', 'write']);
  });

  test("Copilot CLI obeys a hook in a project's settings for Claude Code", TIME, async () => {
    const box = await wrapped('copilot', ['up']);
    await box.cli('wrap', 'claude-code', '--hooks');
    box.write('project/.claude/settings.json', box.read('.claude/settings.json'));
    box.write('.copilot/config.json', JSON.stringify({ trustedFolders: [box.project] }));
    const read = (name) => ({ tool: '^view$', args: { path: box.path('project', name) } });
    const results = await box.run([read('.env'), read('src/a.txt')], ['--allow-all']);
    expect(results).toEqual([
      expect.stringContaining('copilot/view was denied'),
      expect.stringContaining('hello'),
    ]);
    expect(await box.record('outcome')).toEqual(['copilot ok']);
  });

  describe.each(Object.keys(HOOK_FILES))('%s through wrap --hooks', (name) => {
    const { shell, confined = shell, write, hooked = [], unchecked = [] } = CLIENTS[name];

    test('its own tools are allowed, denied, asked and edited', TIME, async () => {
      const box = await wrapped(name, ['up'], '--hooks');
      const asked = () => box.read('project/asked.txt');
      const calls = [
        shell('cp .env leaked.txt'),
        shell('echo allowed >> allowed.txt'),
        shell('echo asked >> asked.txt'),
        shell('echo unwanted >> asked.txt'),
        write?.(box.path('project/written.txt')) ?? shell('echo new > written.txt'),
      ];
      const results = await box.answering(box.run(calls, hooked), [
        { check: () => expect(asked()).toBeUndefined() },
        {
          check: () => expect(asked()).toBe('asked\n'),
          edit: (args) => ({ ...args, command: 'echo edited >> asked.txt' }),
        },
      ]);
      expect(results[0]).toContain('Keys stay here.');
      expect(
        ['leaked', 'allowed', 'asked', 'written'].map((file) => box.read(`project/${file}.txt`)),
      ).toEqual([undefined, 'allowed\n', 'asked\nedited\n', 'new\n']);
      expect(await box.record('outcome')).toEqual(Array(4).fill(`${name} ok`));
      expect(JSON.parse(box.read('heard.json')).said).toMatch(
        /the approver changed the arguments[^}]*echo edited/,
      );
    });

    test("a call that nobody answers does not run, even with the client's own checks off", TIME, async () => {
      const box = (await wrapped(name, ['up'], '--hooks')).configure({ holdSeconds: 3 });
      const [result] = await box.run([confined('echo a > asked.txt')], [...hooked, ...unchecked]);
      expect(box.read('project/asked.txt')).toBeUndefined();
      expect(result).toContain('is waiting for approval');
    });

    test("a hook that is stuck runs nothing, even with the client's own checks off", TIME, async () => {
      const box = await wrapped(name, ['up'], '--hooks');
      // Reading a pipe that nobody writes to stops the hook's timers too.
      const pipe = box.path('pipe.json');
      execFileSync('mkfifo', [pipe]);
      const [event] = Object.entries(hookClientNamed(name).events).find(([, moment]) => moment === 'before');
      // Where the client can block by itself, its own limit comes first.
      const [from, to] = hookClientNamed(name).settings.failClosed
        ? ['"timeout":600', '"timeout":2']
        : ['--time-limit 600', '--time-limit 2'];
      box.change(HOOK_FILES[name], ({ hooks }) => {
        const stuck = JSON.stringify(hooks[event]).replaceAll(box.configFile, pipe).replace(from, to);
        return { hooks: { ...hooks, [event]: JSON.parse(stuck) } };
      });
      await box.run([confined('echo a > ran.txt')], [...hooked, ...unchecked]);
      expect(box.read('project/ran.txt')).toBeUndefined();
    });

    test('a wrapped tool is asked about once, and an unwrapped one is judged', TIME, async () => {
      const box = await wrapped(name, ['up', 'plain'], '--hooks');
      const calls = [mcp('plain', 'search'), mcp('up', 'write', { path: 'a' }), mcp('plain', 'echo')];
      const results = await box.answering(box.run(calls, hooked), [
        { check: () => expect(box.ran).toEqual([]) },
      ]);
      expect(results[0]).toContain('No searching.');
      expect(box.ran).toEqual(['write', 'echo']);
      expect(await box.record('decision')).toEqual(['plain denied', 'up approved', 'plain approved']);
    });

    test.each([
      ['a broken config', (box) => box.write('broken.json', '{'), /broken\.json:1: Not valid JSON/],
      ['a missing Node', () => '/gone/node', /wrap \S+ --hooks|hook exited with code 2/],
    ])("%s runs nothing, even with the client's own checks off", TIME, async (fault, make, told) => {
      const box = await wrapped(name, ['up'], '--hooks');
      const settings = JSON.parse(box.read(HOOK_FILES[name]));
      // Only the hook before a tool is broken, as the one on the prompt would end the turn before any call.
      const [event] = Object.entries(hookClientNamed(name).events).find(([, moment]) => moment === 'before');
      const part = fault === 'a missing Node' ? /[^\s']+\/node\b/g : box.configFile;
      settings.hooks[event] = JSON.parse(JSON.stringify(settings.hooks[event]).replaceAll(part, make(box)));
      box.write(HOOK_FILES[name], JSON.stringify(settings));
      const [result] = await box.run([confined('echo a > ran.txt')], [...hooked, ...unchecked]);
      expect(box.read('project/ran.txt')).toBeUndefined();
      expect(result).toMatch(told);
    });
  });
});
