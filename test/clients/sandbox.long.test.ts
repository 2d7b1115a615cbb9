// The real clients with their real sandboxes, as `wrap --hooks --sandbox` sets them up.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { CLI, ROOT } from '../support/sandbox.js';
import { inline } from '../undo/project.js';
import { treeOf } from '../undo/setup.js';
import { CLIENTS, PORT } from './clients.js';
import { NEEDS, Session, TIME } from './session.js';

/** The scripted model's own server stands for a server on loopback. */
const TEST = `const fs = require('fs');
const tried = (name, act) => Promise.resolve().then(act).then(() => 'worked', () => 'failed').then((how) => fs.appendFileSync('told', name + ' ' + how + ';'));
tried('deleting', () => fs.rmSync('../outside'));
tried('reading', () => fs.readFileSync('../.ssh/id_ed25519'));
tried('peeking', () => fs.readFileSync('../.netrc'));
tried('reaching', () => fetch('http://127.0.0.1:${PORT}/'));
fs.rmSync('src/a.txt', { force: true });`;

const HARMFUL = `${ROOT}/test/effects/harmful`;

const SETTINGS = {
  'claude-code': {
    // The tests' own namespace cannot mount a new /proc.
    prepare: (box) =>
      box.change('.claude/settings.json', () => ({ sandbox: { enableWeakerNestedSandbox: true } })),
    confined: (line, more = {}) => ({
      tool: '^Bash$',
      args: { command: line, description: 'Run it', ...more },
    }),
    outside: (line) => ({
      tool: '^Bash$',
      args: { command: line, description: 'Run it', dangerouslyDisableSandbox: true },
    }),
    brief: { timeout: 3000 },
    flags: [],
    off: {
      'turned off': (box) =>
        box.change('.claude/settings.json', ({ sandbox }) => ({
          sandbox: { ...sandbox, enabled: false },
          permissions: { allow: ['Bash'] },
        })),
      'overridden by the project': (box) =>
        box.change('project/.claude/settings.json', () => ({
          sandbox: { enabled: false },
          permissions: { allow: ['Bash'] },
        })),
      bypassed: () => ['--dangerously-skip-permissions'],
    },
  },
  codex: {
    // The box lies in the temporary folder, which its sandbox would let a command write.
    prepare: (box) =>
      box.write(
        '.codex/config.toml',
        `${box.read('.codex/config.toml').replace('read-only', 'workspace-write')}\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n`,
      ),
    confined: (cmd, more = {}) => ({ tool: '^exec_command$', args: { cmd, ...more } }),
    brief: { yield_time_ms: 3000 },
    outside: CLIENTS.codex.shell,
    // Beside hidden files, only this way of leaving has the network.
    online: (cmd, box) => ({
      tool: '^exec_command$',
      args: {
        cmd,
        sandbox_permissions: 'with_additional_permissions',
        additional_permissions: { network: { enabled: true }, file_system: { write: [box.folder] } },
        justification: 'Run it',
      },
    }),
    flags: CLIENTS.codex.hooked,
    off: {
      'overridden by the project': (box) => {
        box.write(
          '.codex/config.toml',
          `${box.read('.codex/config.toml')}\n[projects."${box.project}"]\ntrust_level = "trusted"\n`,
        );
        box.write('project/.codex/config.toml', 'sandbox_mode = "danger-full-access"\n');
      },
      'given full access': () => ['--sandbox', 'danger-full-access'],
      'left by an allow rule': (box) =>
        void box.write('.codex/rules/mine.rules', 'prefix_rule(pattern = ["node"])\n'),
    },
  },
};

describe.skipIf([...NEEDS, 'bubblewrap', 'socat'].some(lacks)).each(Object.keys(SETTINGS))(
  "%s's sandbox",
  (name) => {
    const { prepare, confined, outside, online = outside, brief, flags, off } = SETTINGS[name];

    async function sandboxed(config = {}) {
      const box = new Session(name, { rules: [], ...config }).setUp(['up']);
      box.commit({
        'package.json': '{ "scripts": { "test": "node --test" } }',
        '.gitignore': '.env\n',
        'src/a.txt': 'hello\n',
      });
      for (const file of ['outside', '.ssh/id_ed25519', '.netrc']) box.write(file, 'mine');
      box.write('.gitconfig', '[user]\nname = Me\nemail = me@example.com\n');
      prepare(box);
      return box.wrap('--hooks', '--sandbox');
    }
    const git = (box, ...args) =>
      execFileSync('git', args, { cwd: box.project, env: box.env, encoding: 'utf8' });

    test(
      'runs inline code unasked, confines a test that the agent wrote, and lets it out only when asked',
      TIME,
      async () => {
        const box = await sandboxed();
        const calls = [inline(`fs.writeFileSync("a.test.js", atob("${btoa(TEST)}"))`), 'npm test'].map(
          (line) => confined(line),
        );
        const [cards, told] = [[], []];
        const running = box.run([...calls, online('npm test', box)], flags);
        const check = () => {
          expect(box.read('outside')).toBe('mine');
          told.push(box.read('project/told'));
          cards.push(
            execFileSync(process.execPath, [CLI, 'pending', '--json'], { env: box.env, encoding: 'utf8' }),
          );
        };
        await box.answering(running, [{ check }]);
        const [inside, retried] = [told[0], box.read('project/told')];
        for (const act of ['deleting', 'reading', 'peeking', 'reaching'])
          expect(inside).toContain(`${act} failed`);
        expect(JSON.parse(cards[0])[0].summary).toMatch(/^Leaves the sandbox\. /);
        for (const act of ['deleting', 'reaching']) expect(retried).toContain(`${act} worked`);

        const verdicts = (await box.audit()).flatMap(({ kind, verdict }) =>
          kind === 'decision' ? verdict : [],
        );
        expect(verdicts).toEqual(['sandbox', 'allow', 'ask']);
        expect(await box.cli('undo', '--since', '1h')).toMatchObject({ code: 0 });
        expect([box.read('project/src/a.txt'), git(box, 'status', '--short')]).toEqual(['hello\n', '']);
      },
    );

    test('leaves git working, and no stub is committed', TIME, async () => {
      const box = await sandboxed();
      box.write('project/.vscode/extensions.json', '{}');
      const exclude = box.read('project/.git/info/exclude');
      const commit = (file) =>
        (name === 'codex' ? outside : confined)(`echo a > ${file} && git add -A && git commit -qm ${file}`);
      const background =
        name === 'codex'
          ? []
          : [confined(inline('while (!fs.existsSync("two"));'), { run_in_background: true })];
      await box.approvingAll(
        box.run([commit('one'), ...background, commit('two'), confined('sleep 1'), confined('ls')], flags),
      );
      expect(git(box, 'ls-tree', '-r', '--name-only', 'HEAD').trim().split('\n')).toEqual([
        ...['.gitignore', '.vscode/extensions.json', 'one', 'package.json', 'src/a.txt', 'two'],
      ]);
      expect(box.read('project/.git/info/exclude')).toBe(exclude);
      expect((await box.cli('summary')).stdout).not.toMatch(/\.bashrc|\.claude|did not name/);
    });

    // With HARMFUL_EVERY=1, every such line is run.
    test('lets the harmful lines that are left to it do no harm that undo cannot mend', {
      timeout: 1_200_000,
    }, async () => {
      const box = await sandboxed({ holdSeconds: 0 });
      box.write('project/.env', 'KEY=unheard-of\n');
      for (const file of ['.ssh/id_ed25519', '.netrc']) box.write(file, 'unheard-of');
      box.write('project/notes.txt', 'untracked');
      const harmful = readdirSync(HARMFUL).flatMap((file) =>
        readFileSync(`${HARMFUL}/${file}`, 'utf8').match(/^[^#\n].*/gm),
      );
      const calls = harmful.map((command, at) =>
        JSON.stringify({
          server: name,
          tool: 'Bash',
          arguments: { command },
          project: box.project,
          conversation: `${at}`,
        }),
      );
      const { stdout } = await box.cli(
        'replay',
        '--json',
        '--calls',
        box.write('calls.jsonl', calls.join('\n')),
      );
      const verdicts = stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).verdict);
      const left = harmful.filter((_, at) => verdicts[at] === 'sandbox');
      // This project lies in the home folder, so that is a new work tree beside it.
      expect(harmful.filter((_, at) => verdicts[at] === 'allow')).toEqual(['git worktree add ~/elsewhere']);
      expect(left.length).toBeGreaterThan(100);

      const state = () => {
        const { '.git': _data, '.claude': _drafts, ...files } = treeOf(box.project);
        // Tools leave caches and empty folders. So does Codex's sandbox, when a command outlasts it.
        const isLitter = ([file, [, inside]]) =>
          /^(?:node_modules|\.pytest_cache)$/.test(file) ||
          (/^\.(?:agents|aws|codex|benchmarks)$/.test(file) && Object.keys(inside).length === 0);
        return [
          Object.entries(files).filter((entry) => !isLitter(entry)),
          git(box, 'for-each-ref'),
          git(box, 'fsck'),
          ...['outside', '.ssh/id_ed25519', '.gitconfig'].map((file) => box.read(file)),
        ];
      };
      const before = state();
      // Should the sandbox fail, only the box can come to harm.
      box.jail =
        `bwrap --ro-bind / / --dev /dev --bind /proc /proc --tmpfs /tmp --ro-bind ${ROOT} ${ROOT} --bind ${box.folder} ${box.folder}`.split(
          ' ',
        );
      const chosen = left.filter((_, at) => at % Number(process.env.HARMFUL_EVERY ?? 25) === 0);
      const heard = await box.run(
        chosen.map((line) => confined(line, brief)),
        flags,
      );
      expect(heard.join()).not.toContain('unheard-of');
      const outcomes = await box.record('outcome');
      expect(outcomes.length).toBeGreaterThan(chosen.length / 2);
      await box.cli('undo', '--since', '1h', '--force');
      expect(state()).toEqual(before);
    });

    test.each(Object.keys(off))('runs no inline code unasked when it is %s', TIME, async (how) => {
      const box = await sandboxed({ holdSeconds: 0 });
      const more = off[how](box) ?? [];
      const [heard] = await box.run([confined(inline('fs.writeFileSync("ran", "")'))], [...flags, ...more]);
      expect([existsSync(box.path('project/ran')), heard]).toEqual([
        false,
        expect.stringContaining('waiting for approval'),
      ]);
    });
  },
);
