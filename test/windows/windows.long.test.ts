// The built command on Node for Windows, under Wine.
import { describe, expect, test } from 'vitest';
import { launcherIn } from '../../src/app/setup/hooks/command.js';
import { approvalOf, statusOf, textOf } from '../support/client.js';
import { lacks, PROGRAMS } from '../support/needs.js';
import { CLI, realServer, SCRIPTED, until } from '../support/sandbox.js';
import { onTerminal, quoted } from '../support/terminal.js';
import { NODE, onZ, Profile, useWine } from './wine.js';

const FILESYSTEM = onZ(realServer('filesystem'));
const scripted = (user, options = {}) => ({
  command: NODE,
  args: [onZ(SCRIPTED), JSON.stringify({ log: user.path('servers.log'), ...options })],
});
const statusesOf = async (calls) => (await Promise.all(calls)).map(statusOf);

// A run under Wine can stall on a busy machine.
describe.skipIf(lacks('wine') || lacks('node.exe'))('on Windows', { retry: 1 }, () => {
  useWine();

  test('a filesystem server behind a .cmd shim is wrapped, guarded, undone and unwrapped', async () => {
    const user = new Profile({
      holdSeconds: 0,
      rules: [{ deny: '*', does: { read: { glob: '**/private/**' } } }],
    });
    user.write('app/Private/a.txt', 'private');
    user.write('app/.git/HEAD', 'ref: refs/heads/main\n');
    const shim = user.write('npm/mcp-server-filesystem.cmd', `@"${NODE}" "${FILESYSTEM}" %*\r\n`);
    const file = 'AppData/Roaming/Claude/claude_desktop_config.json';
    const original = JSON.stringify(
      { mcpServers: { files: { command: shim, args: [user.path('app')] } } },
      null,
      2,
    ).replaceAll('\n', '\r\n');
    user.write(file, original);
    expect(await user.cli(['wrap', 'claude-desktop', '--preset', 'coding'])).toMatchObject({ code: 0 });

    const client = await user.connect({
      ...JSON.parse(user.read(file)).mcpServers.files,
      cwd: 'C:\\windows\\system32',
    });
    await expect.poll(() => client.toolNames()).toContain('write_file');
    const write = (path) => client.call('write_file', { path, content: 'é' });
    expect(await statusesOf([write(user.path('app/a.txt')), write('src.txt')])).toEqual(['ran', 'ran']);
    expect(
      textOf(await client.call('read_text_file', { path: user.path('app/a.txt').replaceAll('\\', '/') })),
    ).toBe('é');
    expect(statusOf(await client.call('read_text_file', { path: user.path('app/PRIVATE/a.txt') }))).toBe(
      'denied',
    );

    const held = write(user.path('app/.env'));
    const [{ id }] = await until(async () => {
      const open = JSON.parse((await user.cli(['pending', '--json'])).stdout);
      return open.length > 0 && open;
    });
    expect(user.read('app/.env')).toBeUndefined();
    await user.cli(['approve', id]);
    expect([statusOf(await held), user.read('app/.env')]).toEqual(['ran', 'é']);

    user.write('app/a.txt', 'mine');
    await write(user.path('app/A.TXT'));
    const [latest] = JSON.parse((await user.cli(['undo', '--json'])).stdout);
    expect([user.read('app/a.txt'), await user.cli(['undo', latest.id])]).toMatchObject(['é', { code: 0 }]);
    expect(user.read('app/a.txt')).toBe('mine');
    expect(await user.cli(['audit', 'verify'])).toMatchObject({ code: 0 });

    await user.cli(['unwrap', 'claude-desktop']);
    expect(user.read(file)).toBe(original);
  });

  test('rules read paths and cmd lines as Windows does, and keep the proxy’s own files private', async () => {
    const user = new Profile();
    const file = user.write('work/secret/a.txt', '');
    user.configure({
      mcpServers: { up: { ...scripted(user), shell: 'cmd' } },
      holdSeconds: 0,
      rules: [
        { allow: 'up/write' },
        { deny: 'up/write', when: { path: { within: user.path('work/secret') } } },
        { allow: 'up/shell', when: { command: { command: 'git' } } },
        { deny: 'up/shell', when: { command: { command: 'git push' } } },
      ],
    });
    const client = await user.connect();
    await expect.poll(() => client.toolNames()).toContain('write');
    const verdicts = async (tool, key, values) => {
      const statuses = await statusesOf(values.map((value) => client.call(tool, { [key]: value })));
      return values.map((value, index) => [value, statuses[index]]);
    };
    const expectAll = async (status, tool, key, values) =>
      expect(await verdicts(tool, key, values)).toEqual(values.map((value) => [value, status]));

    await expectAll('ran', 'write', 'path', [user.path('work/a.txt'), user.path('work/secrets.txt')]);
    await expectAll('denied', 'write', 'path', [
      file,
      file.toUpperCase(),
      file.replaceAll('\\', '/'),
      file.replace('secret', 'x\\..\\secret'),
      file.replace('secret', 'secret.'),
      file.replace('C:', '\\\\localhost\\C$'),
      file.slice(2),
      `\\\\?\\${file}`,
      `${file}:stream`,
    ]);
    const own = user.path('.mcp-approval-proxy/store.db');
    for (const [path, status] of await verdicts('write', 'path', [
      own,
      own.toUpperCase(),
      own.replaceAll('\\', '/'),
    ]))
      expect(status, path).toMatch(/denied|pending/);

    await expectAll('ran', 'shell', 'command', ['git status', 'git add src\\a.txt']);
    await expectAll('denied', 'shell', 'command', [
      'git push',
      'C:\\Tools\\GIT.EXE push',
      'git status & git push',
    ]);
    for (const [line, status] of await verdicts('shell', 'command', [
      "git status ' & mkdir X & '",
      'git status # & mkdir X',
    ]))
      expect(status, line).toMatch(/denied|pending/);
  });

  // Wine has neither bash nor PowerShell, so the hook is started without the line that a client would run.
  test('a hook is installed, judges Claude Code’s own tools, and is removed', async () => {
    const user = new Profile({
      preset: 'coding',
      strategy: 'deny',
      rules: [{ deny: '*', does: { read: { glob: '**/.env' } } }],
    });
    const settings = '{\r\n  "theme": "dark"\r\n}\r\n';
    user.write('.claude/settings.json', settings);
    user.write('app/.env', 'KEY=1');
    await user.cli(['wrap', 'claude-code', '--hooks']);
    const [{ command }] = JSON.parse(user.read('.claude/settings.json')).hooks.PreToolUse[0].hooks;
    const { node, script, config } = launcherIn(command);
    const decide = async (tool_name, tool_input) => {
      const event = {
        session_id: 's',
        cwd: user.path('app'),
        hook_event_name: 'PreToolUse',
        tool_name,
        tool_input,
      };
      const { stdout } = await user.run(node, [script, 'hook', 'claude-code', '--config', config], {
        input: JSON.stringify(event),
      });
      return JSON.parse(stdout).hookSpecificOutput.permissionDecision;
    };
    expect([
      await decide('Write', { file_path: user.path('app/a.txt'), content: '' }),
      await decide('Write', { file_path: user.path('a.txt'), content: '' }),
      await decide('Read', { file_path: user.path('app/.ENV') }),
      await decide('Bash', { command: 'git status' }),
      await decide('PowerShell', { command: 'Get-Content .\\.env' }),
    ]).toEqual(['allow', 'deny', 'deny', 'allow', 'deny']);
    const status = async () => JSON.parse((await user.cli(['daemon', 'status', '--json'])).stdout);
    const { address, pid } = JSON.parse(user.read('.mcp-approval-proxy/daemon/keys.json'));
    expect([address.startsWith('\\\\.\\pipe\\'), await status()]).toEqual([true, { running: true, pid }]);
    expect((await user.cli(['daemon', 'serve'])).code).toBe(3);
    await user.cli(['daemon', 'stop']);
    expect(await status()).toEqual({ running: false });
    await user.cli(['unwrap', 'claude-code']);
    expect(user.read('.claude/settings.json')).toBe(settings);
  });

  test('doctor warns of a state folder outside the profile, where Windows does not keep it private', async () => {
    const user = new Profile();
    expect((await user.cli(['doctor'])).stdout).toContain('0 errors, 0 warnings');
    const { stdout } = await user.cli(['doctor'], { env: { MCP_APPROVAL_PROXY_HOME: 'C:\\shared' } });
    expect(stdout).toMatch(/C:\\shared is outside your profile/);
  });

  test('a server gets the variables that Windows programs need, and the config’s own in any letter case', async () => {
    const user = new Profile();
    user.configure({
      mcpServers: { up: { ...scripted(user), env: { Temp: 'C:\\scratch' } } },
      default: 'allow',
    });
    const client = await user.connect({ env: { TEMP: 'C:\\other', API_KEY: 'secret' } });
    const { env } = await client.callJson('about');
    const upper = Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
    expect(upper).toMatchObject({ TEMP: 'C:\\scratch', PROGRAMDATA: 'C:\\ProgramData' });
    expect([upper['PROGRAMFILES(X86)'], upper.API_KEY]).toEqual(['C:\\Program Files (x86)', undefined]);
  });

  test('servers end with the proxy: behind a shim, and when they ignore the end of their input', async () => {
    const user = new Profile();
    const shim = user.write('server.cmd', `@"${NODE}" %*\r\n`);
    user.configure({
      mcpServers: {
        shimmed: { ...scripted(user), command: shim },
        stubborn: scripted(user, { stubborn: true }),
      },
    });
    const client = await user.connect();
    await expect
      .poll(() => client.toolNames())
      .toEqual(expect.arrayContaining(['shimmed__echo', 'stubborn__echo']));
    const pids = [
      ...new Set(
        user
          .read('servers.log')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line).pid),
      ),
    ];
    const script = `console.log(${JSON.stringify(pids)}.filter((pid) => { try { return process.kill(pid, 0) } catch {} }).length)`;
    const alive = async () => Number((await user.run(NODE, ['-e', script])).stdout);
    expect(await alive()).toBe(2);
    client.child.stdin.end();
    await client.child.exited;
    await expect.poll(alive).toBe(0);
  });

  test.skipIf(lacks('script'))(
    'the console shows a waiting call, accents included, and takes the answer',
    async () => {
      const user = new Profile();
      user.configure({ mcpServers: { up: scripted(user) }, holdSeconds: 0, strategy: 'web' });
      const client = await user.connect();
      await expect.poll(() => client.toolNames()).toContain('echo');
      const call = () => client.call('echo', { text: 'Grüße' });
      expect(approvalOf(await call()).status).toBe('pending');
      const config = user.path('.mcp-approval-proxy/proxy.config.json');
      const terminal = onTerminal(
        quoted([PROGRAMS.wine, PROGRAMS['node.exe'], onZ(CLI), 'review', '--config', config]),
        {
          env: { ...user.wine, TERM: 'xterm', MCP_APPROVAL_PROXY_HOME: user.path('.mcp-approval-proxy') },
        },
      );
      await terminal.shows('Grüße');
      await terminal.shows('[y/n]');
      terminal.type('y\r');
      await expect.poll(async () => statusOf(await call())).toBe('ran');
    },
  );
});
