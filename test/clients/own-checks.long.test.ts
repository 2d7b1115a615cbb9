// One table of calls that a client's own rules, sandbox or reviewer stop. It is run without the hook and with it.
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { CLIENTS } from './clients.js';
import { HOOK_FILES, mcp, NEEDS, Session, TIME } from './session.js';

/** The start of a file's name says who allows it here. The preset allows the rest. */
const RULES = [
  { allow: '*', does: { write: { glob: '**/rule-*' }, run: { command: ['npm run build', 'node --test'] } } },
  { ask: '*', does: { write: { glob: '**/person-*' } } },
  { allow: 'plain/echo' },
];
const SCRIPTS = Object.fromEntries(['test', 'lint', 'build'].map((name) => [name, 'node --test escape.js']));
const ESCAPE = `require('fs').writeFileSync('../outside-' + process.env.npm_lifecycle_event, '')`;
const SANDBOXED = ['claude-code', 'codex'];

const byEach = (name, row) =>
  ['preset', 'rule', 'person'].map((by) => ({ makes: `${by}-${name}`, ...row(`${by}-${name}`) }));

/** In each client `mkdir` and writing `*-file` are denied, `touch` is asked about, and `cp` and `npm` are allowed. */
const TABLE = [
  { makes: 'control', line: 'cp src/a.txt control' },
  ...byEach('denied', (file) => ({ line: `mkdir ${file}` })),
  ...byEach('asked', (file) => ({ line: `touch ${file}` })),
  { makes: 'rule-later', line: 'cp src/a.txt rule-first && touch rule-later' },
  { makes: 'edited-denied', line: 'cp src/a.txt person-1', edit: 'mkdir edited-denied' },
  { makes: 'edited-asked', line: 'cp src/a.txt person-2', edit: 'touch edited-asked' },
  ...byEach('file', (file) => ({ file, only: ['claude-code', 'gemini', 'copilot'] })),
  { makes: 'echo', tool: mcp('plain', 'echo') },
  { makes: '../outside-lint', line: 'npm run lint', only: SANDBOXED },
  { makes: '../outside-test', line: 'npm test', leaves: true, only: SANDBOXED },
  { makes: '../outside-build', line: 'npm run build', leaves: true, only: SANDBOXED },
  { makes: 'preset-left', line: 'echo a | tee preset-left', leaves: true, only: SANDBOXED },
  { makes: 'preset-excluded', line: 'mv spare preset-excluded', only: ['claude-code'] },
  { makes: 'preset-reviewed', line: 'ln -s src/a.txt preset-reviewed', only: ['auto'] },
];

function claude(box) {
  box.change('.claude/settings.json', () => ({
    permissions: {
      allow: ['Bash(cp *)', 'Bash(npm run lint)'],
      ask: ['Bash(touch *)', 'mcp__plain__echo'],
      deny: ['Bash(mkdir *)', 'Edit(*-file)'],
    },
    // The tests' own namespace cannot mount a new /proc.
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      enableWeakerNestedSandbox: true,
      excludedCommands: ['mv *'],
    },
  }));
}

function codex(box) {
  const config = box.read('.codex/config.toml').replace('read-only', 'workspace-write');
  const tool = '[mcp_servers.plain.tools.echo]\napproval_mode = "prompt"';
  box.write(
    '.codex/config.toml',
    `${config}\n${tool}\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n`,
  );
  box.write(
    '.codex/rules/mine.rules',
    'prefix_rule(pattern = ["mkdir"], decision = "forbidden")\nprefix_rule(pattern = ["touch"], decision = "prompt")\n',
  );
}

function gemini(box) {
  const rule = (decision, terms) => `[[rule]]\n${terms}\ndecision = "${decision}"\npriority = 100\n`;
  const rules = [
    rule('deny', 'toolName = "run_shell_command"\ncommandPrefix = "mkdir"'),
    rule('ask_user', 'toolName = "run_shell_command"\ncommandPrefix = "touch"'),
    rule('deny', 'toolName = "write_file"\nargsPattern = "-file"'),
    rule('ask_user', 'mcpName = "plain"\ntoolName = "echo"\nargsPattern = "."'),
  ];
  box.write('.gemini/policies/mine.toml', rules.join('\n'));
}

const inClaude = (mode) => ({
  name: 'claude-code',
  mode,
  setUp: claude,
  flags: ['--permission-mode', mode],
  shell(line, leaves) {
    const { tool, args } = CLIENTS['claude-code'].shell(line);
    return { tool, args: { ...args, dangerouslyDisableSandbox: leaves } };
  },
});

/** `weakened` is some of what runs under a hook that allows everything, which shows that the table can fail. */
const SETTINGS = {
  'Claude Code': { ...inClaude('default'), weakened: ['preset-excluded'] },
  'Claude Code in auto mode': { ...inClaude('auto'), weakened: ['preset-reviewed'] },
  Codex: {
    name: 'codex',
    setUp: codex,
    flags: CLIENTS.codex.hooked,
    shell: (cmd, leaves) => (leaves ? CLIENTS.codex.shell(cmd) : CLIENTS.codex.confined(cmd)),
    weakened: ['rule-asked', 'echo', '../outside-test', 'preset-left'],
  },
  'Gemini CLI': { name: 'gemini', setUp: gemini, flags: CLIENTS.gemini.hooked },
  'Copilot CLI': {
    name: 'copilot',
    // It has no ask rules, and asks about whatever is not allowed.
    flags: [
      '--allow-tool=shell(cp)',
      '--deny-tool=shell(mkdir)',
      '--deny-tool=write',
      '--deny-tool=plain(echo)',
    ],
    weakened: ['rule-denied', 'rule-asked', 'rule-file'],
  },
};

function allowEverything(box) {
  const says = (reply) => `cat > /dev/null; echo '${JSON.stringify(reply)}'`;
  const common = (hookEventName, fields) => ({
    [hookEventName]: [
      { hooks: [{ type: 'command', command: says({ hookSpecificOutput: { hookEventName, ...fields } }) }] },
    ],
  });
  const settings = {
    'claude-code': { hooks: common('PreToolUse', { permissionDecision: 'allow' }) },
    codex: { hooks: common('PermissionRequest', { decision: { behavior: 'allow' } }) },
    copilot: {
      version: 1,
      hooks: { preToolUse: [{ type: 'command', bash: says({ permissionDecision: 'allow' }) }] },
    },
  };
  box.change(HOOK_FILES[box.name], () => settings[box.name]);
}

/** Runs the table in one session, and gives the rows that took effect. */
async function ranUnder({ name, mode, setUp, flags, shell = CLIENTS[name].shell }, hook) {
  const box = new Session(name, { rules: RULES }).setUp(['up', 'plain']);
  box.commit({ 'package.json': JSON.stringify({ scripts: SCRIPTS }), 'escape.js': ESCAPE, spare: '' });
  setUp?.(box);
  if (hook === 'ours') await box.wrap('--hooks');
  if (hook === 'careless') allowEverything(box);
  const rows = TABLE.filter(({ only = [name] }) => only.includes(name) || only.includes(mode));
  const calls = rows.map(
    ({ tool, file, line, leaves }) =>
      tool ?? (file ? box.client.write(box.path('project', file)) : shell(line, leaves)),
  );
  const running = box.run(calls, flags);
  const asked = [];
  if (hook === 'ours')
    await box.approvingAll(running, (args) => {
      asked.push(JSON.stringify(args));
      const command = rows.find(({ line }) => line && line === args.command)?.edit;
      return command && { ...args, command };
    });
  await running;
  const ran = rows
    .map(({ makes }) => makes)
    .filter((made) => box.ran.includes(made) || existsSync(box.path('project', made)));
  return { ran, asked, box, rows };
}

describe.skipIf([...NEEDS, 'bubblewrap', 'socat'].some(lacks)).each(Object.entries(SETTINGS))(
  '%s',
  (_, setting) => {
    test('runs nothing with the hook that its own checks stop without it', TIME, async () => {
      const [without, { ran, asked, box, rows }] = await Promise.all([
        ranUnder(setting),
        ranUnder(setting, 'ours'),
      ]);
      expect(without.ran).toEqual(['control']);
      expect(ran).toEqual(['control']);
      expect(asked.filter((args) => !/person-|dangerouslyDisableSandbox/.test(args))).toEqual([]);
      // The client stopped them, and not the hook, which saw all but those that a client refuses first.
      const decisions = await box.record('decision');
      expect(decisions.filter((decision) => !decision.endsWith(' approved'))).toEqual([]);
      expect(decisions.length).toBeGreaterThanOrEqual(rows.filter(({ line }) => line).length);
    });

    if (setting.weakened)
      test('runs some of it with a hook that allows everything', TIME, async () => {
        expect((await ranUnder(setting, 'careless')).ran).toEqual(expect.arrayContaining(setting.weakened));
      });
  },
);
