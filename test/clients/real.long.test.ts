import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hookClientNamed } from '../../src/hooks/clients/index.js';
import { AT_THE_TERMINAL, answerRequest } from '../../src/requests/answers.js';
import { Requests } from '../../src/requests/requests.js';
import { openStore } from '../../src/store/store.js';
import { HookBox, NO_ENV } from '../support/hooks.js';
import { CLIENTS_FOLDER, lacks, PROGRAMS } from '../support/needs.js';
import { runToEnd } from '../support/sandbox.js';
import { CLIENTS, PORT } from './clients.js';

const MODEL = path.join(import.meta.dirname, 'model.mjs');
const TIME = { timeout: 180_000 };
const RULES = [
  NO_ENV,
  { allow: ['up/echo', 'plain/echo'] },
  { deny: ['up/search', 'plain/search'], reason: 'No searching.' },
  { ask: '*', does: { write: { glob: '**/asked.txt' } } },
];
const HOOK_FILES = {
  'claude-code': '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.copilot/hooks/mcp-approval-proxy.json',
};

/** Each client joins the two names in its own way. */
const mcp = (server, tool, args = {}) => ({ tool: `(?:^|[_-])${server}[_-]+${tool}$`, args });

class Session extends HookBox {
  constructor(name) {
    super({ rules: RULES });
    this.name = name;
    this.client = CLIENTS[name];
    this.env.PATH = [CLIENTS_FOLDER, path.dirname(PROGRAMS.ip), process.env.PATH].join(path.delimiter);
  }

  async wrap(servers, ...flags) {
    this.client.setUp(
      this,
      Object.fromEntries(servers.map((name) => [name, this.scripted({ name, era: 'legacy' })])),
    );
    expect(await this.cli('wrap', this.name, '--only', 'up', ...flags)).toMatchObject({ code: 0 });
    return this;
  }

  /** Runs the client to its end, with only loopback, and gives what the model heard of each call. */
  async run(calls, flags = []) {
    const script = this.write('script.json', JSON.stringify({ port: PORT, calls }));
    const model = [process.execPath, MODEL, script, this.path('heard.json')];
    const { stdout, stderr } = await runToEnd(
      'unshare',
      ['-rn', ...model, ...this.client.command, ...flags],
      {
        cwd: this.project,
        env: { PATH: this.env.PATH, HOME: this.folder, ...this.client.env },
      },
    );
    const { results = [] } = JSON.parse(this.read('heard.json') ?? '{}');
    expect(results, stdout + stderr).toHaveLength(calls.length);
    return results;
  }

  /** Answers each request in turn, once `check` has seen that its call has not run. */
  async answering(running, answers) {
    const store = await openStore(this.path('state/store.db'));
    onTestFinished(() => store.close());
    const open = async () => (await new Requests(store).live()).filter(({ status }) => status === 'open');
    const answerAll = async () => {
      for (const { check, edit } of answers) {
        await expect.poll(open, { timeout: 120_000, interval: 100 }).toHaveLength(1);
        const [{ id, payload }] = await open();
        check();
        await answerRequest(store, id, { allow: true, arguments: edit?.(payload.original) }, AT_THE_TERMINAL);
      }
    };
    return (await Promise.all([running, answerAll()]))[0];
  }

  get ran() {
    return this.runs.map(({ tool }) => tool);
  }

  /** The record of each call, as "tool status". */
  async record(kind) {
    return (await this.audit())
      .filter((row) => row.kind === kind)
      .map(({ server, status }) => `${server} ${status}`);
  }
}

describe.skipIf(['the pinned set of clients', 'unshare', 'ip'].some(lacks))('the real', () => {
  test.each(Object.keys(CLIENTS))('%s through wrap: allowed, denied, and asked once', TIME, async (name) => {
    const box = await new Session(name).wrap(['up']);
    const running = box.run([mcp('up', 'echo'), mcp('up', 'search'), mcp('up', 'write', { path: 'a' })]);
    const results = await box.answering(running, [{ check: () => expect(box.ran).toEqual(['echo']) }]);
    expect(results[1]).toContain('No searching.');
    expect(box.ran).toEqual(['echo', 'write']);
  });

  test("Copilot CLI obeys a hook in a project's settings for Claude Code", TIME, async () => {
    const box = await new Session('copilot').wrap(['up']);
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
    const { shell, write, hooked = [], unchecked = [] } = CLIENTS[name];

    test('its own tools are allowed, denied, asked and edited', TIME, async () => {
      const box = await new Session(name).wrap(['up'], '--hooks');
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
      const box = await new Session(name).configure({ holdSeconds: 3 }).wrap(['up'], '--hooks');
      const [result] = await box.run([shell('echo a > asked.txt')], [...hooked, ...unchecked]);
      expect(box.read('project/asked.txt')).toBeUndefined();
      expect(result).toContain('is waiting for approval');
    });

    test('a wrapped tool is asked about once, and an unwrapped one is judged', TIME, async () => {
      const box = await new Session(name).wrap(['up', 'plain'], '--hooks');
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
      const box = await new Session(name).wrap(['up'], '--hooks');
      const settings = JSON.parse(box.read(HOOK_FILES[name]));
      // Only the hook before a tool is broken, as the one on the prompt would end the turn before any call.
      const [event] = Object.entries(hookClientNamed(name).events).find(([, moment]) => moment === 'before');
      const part = fault === 'a missing Node' ? /[^\s']+\/node\b/g : box.configFile;
      settings.hooks[event] = JSON.parse(JSON.stringify(settings.hooks[event]).replaceAll(part, make(box)));
      box.write(HOOK_FILES[name], JSON.stringify(settings));
      const [result] = await box.run([shell('echo a > ran.txt')], [...hooked, ...unchecked]);
      expect(box.read('project/ran.txt')).toBeUndefined();
      expect(result).toMatch(told);
    });
  });
});
