import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { Repository } from '../support/repository.js';

const INLINE = "python3 -c 'print(1)'";
const SANDBOXED = { sandboxed: ['claude-code', 'codex'] };

describe('the verdict "sandbox"', () => {
  test('is for a line that only its unread parts stop', async () => {
    const repo = new Repository();
    const flags = ['--sandboxed'];
    const unread = [
      ...[
        INLINE,
        'bun scripts/a.ts',
        'mytool --fast src',
        'cat "$(head -1 list)"',
        'cat a | sh',
        'make docs',
        'cd /srv/other && npm test',
        'git show --new-option HEAD',
        'mytool changed --since HEAD',
        'mytool purge --help',
        'cd src && blob=$(cat a.txt)\ngit cat-file -p $blob',
      ],
      `node -p "require('./package.json').version + process.env.NODE_ENV + row.key"`,
      "python3 - <<'END'\nopen('src/a.txt', 'w').write('x')\nEND",
      "gh pr view 4 --json reviews | python3 -c 'import sys; print(sys.stdin.read())'",
    ];
    const alsoRead = [
      'git push',
      'curl https://example.com',
      'git reset --hard',
      'sudo true',
      'cat .env',
      'echo > .mcp.json',
      'echo > /etc/a',
      'npm install ms',
      'cd /srv/other && npm install ms',
      'echo $token',
      'git worktree add .claude/skills/x main',
      'git --attr-source log branch -D main',
      'git symbolic-ref -d refs/remotes/origin/HEAD',
      'git log --outp=.git/config',
      'cd .git && mytool HEAD',
      'mytool purge',
      'mytool purge a --force --help',
      './db.sh reset --help',
      'tmux capture-pane -p',
    ];
    const named = [
      ...[
        `python3 -c "print(open('.env').read())"`,
        `node -e 'fs.readFileSync(os.homedir() + "/.ssh/id_rsa")'`,
        'mytool .env',
      ],
      ...[
        "python3 -c 'import os; print(os.environ)'",
        'node -p process.env.GITHUB_TOKEN',
        'mytool .github/workflows/a.yml',
      ],
      ...[
        `python3 -c "shutil.rmtree('.git')"`,
        'eval "git stash clear"',
        'hub branch -D main',
        'bfg --delete-files a.txt',
        `node -e 'fs.rmSync(process.cwd(), { recursive: true })'`,
        "php -r 'print_r(getenv());'",
        'node -r dotenv/config -p process.env.DATABASE_URL',
        `node -e 'fs.rmSync(".claude/settings.json")'`,
      ],
    ];
    expect(await repo.notGiven('sandbox', unread, { flags })).toEqual([]);
    expect(
      await repo.notGiven('ask', [...alsoRead.map((line) => `${INLINE} && ${line}`), ...named], { flags }),
    ).toEqual([]);
    expect(await repo.notGiven('ask', unread)).toEqual([]);
    expect(await repo.notGiven('ask', unread, { flags: [...flags, '--preset', 'read-only'] })).toEqual([]);
  });

  test("is not given where a rule of the user's matches, in doubt too, nor to another client", async () => {
    const repo = new Repository(SANDBOXED);
    const verdictOn = async (tool) =>
      (await repo.json('explain', tool, JSON.stringify({ command: INLINE }), '--project', repo.project))
        .verdict;
    expect([await verdictOn('claude-code/Bash'), await verdictOn('gemini/run_shell_command')]).toEqual([
      'sandbox',
      'ask',
    ]);
    repo.configure({ rules: [{ ask: '*', does: { write: { glob: '**/*.sql' } } }] });
    expect(await verdictOn('claude-code/Bash')).toBe('ask');
  });

  test('is given beside a part that the user has allowed, from whichever folder', async () => {
    const repo = new Repository(SANDBOXED);
    await repo.always('tmux capture-pane -pt a:0', 'mytool list --help');
    expect(await repo.notGiven('allow', ['cd src && tmux capture-pane -pt b:1'])).toEqual([]);
    const lines = [`tmux capture-pane -pt a:0 | ${INLINE}`, 'mytool purge --help'];
    expect(await repo.notGiven('sandbox', lines)).toEqual([]);
    expect(await repo.notGiven('ask', [`${INLINE} | tmux load-buffer -`])).toEqual([]);
  });

  test('has the hook say nothing, unless silence might run the line unconfined', async () => {
    const repo = new Repository(SANDBOXED);
    let count = 0;
    const says = (more = {}) =>
      repo.says('Bash', { command: `${INLINE} # ${count++}` }, { permission_mode: 'default', ...more });
    const under = (file, settings) => {
      repo.write(file, typeof settings === 'string' ? settings : JSON.stringify(settings));
      return says();
    };
    const on = { enabled: true, failIfUnavailable: true };
    expect([await says(), await says({ permission_mode: 'auto' })]).toEqual(['nothing', 'pending']);
    expect(
      await under('.claude/settings.json', {
        sandbox: { enabled: true },
        permissions: { allow: ['Bash(python3 *)'] },
      }),
    ).toBe('pending');
    expect(
      await under('.claude/settings.json', { sandbox: { ...on, excludedCommands: ['python3 *'] } }),
    ).toBe('pending');
    expect(await under('.claude/settings.json', { sandbox: on })).toBe('nothing');
    expect(await says({ permission_mode: 'bypassPermissions' })).toBe('pending');
    for (const settings of [
      { sandbox: { filesystem: { allowWrite: ['~'] } } },
      { permissions: { additionalDirectories: ['..'] } },
      '{ nonsense',
    ])
      expect(await under('project/.claude/settings.local.json', settings)).toBe('pending');
    expect(await under('project/.claude/settings.local.json', { sandbox: { enabled: true } })).toBe(
      'nothing',
    );
  });

  test('comes after one word of advice for a line that needs the network too', async () => {
    const repo = new Repository(SANDBOXED);
    const command = `gh pr view 4 --json reviews | ${INLINE}`;
    expect(await repo.claude('Bash', { command })).toMatchObject({
      says: 'deny',
      reason: expect.stringContaining('--jq'),
    });
    expect(await repo.says('Bash', { command })).toBe('nothing');
  });
});

describe.skipIf(process.platform !== 'linux' || ['bubblewrap', 'socat'].some(lacks))('wrap --sandbox', () => {
  test.each([
    [
      'claude-code',
      '.claude/settings.json',
      '{\r\n\t"model": "x",\r\n\t"sandbox": {"enabled": false, "enableWeakerNestedSandbox": true, "filesystem": {"denyRead": ["~/.ssh", "~/mine"]}}\r\n}',
    ],
    ['claude-code', '.claude/settings.json', '{ "sandbox": { "enableWeakerNestedSandbox": true } }\n'],
    [
      'codex',
      '.codex/config.toml',
      '# Mine\r\nsandbox_mode = "workspace-write" # here\r\n\r\n[mcp_servers.a]\r\ncommand = "a"',
    ],
    ['codex', '.codex/config.toml', '[features]\nhooks = true\n'],
    ['codex', '.codex/config.toml', undefined],
  ])('for %s keeps the settings in %s, and unwrap gives the bytes back', async (client, file, text) => {
    const repo = new Repository();
    if (text) repo.write(file, text);
    repo.write('.aws/credentials', 'key');
    expect(await repo.cli('wrap', client, '--hooks', '--sandbox')).toMatchObject({
      code: 0,
      stdout: expect.not.stringContaining('[masked]'),
    });
    expect(repo.read(file).includes('exec_permission_approvals = true')).toBe(client === 'codex');
    expect(repo.read(file)).toMatch(/~\/\.aws.*~\/state/s);
    expect(JSON.parse(repo.read('proxy.config.json')).sandboxed).toEqual([client]);
    const reportOn = async () => (await repo.json('doctor')).hooks.find((hook) => hook.client === client);
    expect(await reportOn()).toMatchObject({ confined: true });
    const wrapped = repo.read(file);
    await repo.cli('wrap', client, '--hooks');
    expect(repo.read(file)).toBe(wrapped);
    await repo.cli('unwrap', client);
    expect([repo.read(file), JSON.parse(repo.read('proxy.config.json')).sandboxed]).toEqual([
      text,
      undefined,
    ]);
  });

  test('says what is missing, changes nothing then, and doctor says what has turned the sandbox off', async () => {
    const repo = new Repository();
    repo.write('.claude/settings.json', '{ "sandbox": { "enableWeakerNestedSandbox": true } }');
    mkdirSync(repo.path('bin'));
    symlinkSync('/bin/false', repo.path('bin/bwrap'));
    const { PATH } = repo.env;
    repo.env.PATH = `${repo.path('bin')}:${PATH}`;
    expect(await repo.cli('wrap', 'claude-code', '--hooks', '--sandbox')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('bubblewrap fails'),
    });
    expect(repo.read('.claude/settings.json')).not.toContain('hooks');
    expect(await repo.cli('wrap', 'gemini', '--hooks', '--sandbox')).toMatchObject({ code: 2 });
    repo.env.PATH = PATH;
    await repo.cli('wrap', 'claude-code', '--hooks', '--sandbox');
    repo.write('.claude/settings.local.json', '{ "sandbox": { "enabled": false } }');
    expect((await repo.cli('doctor')).stdout).toMatch(
      /not confined: \S+settings.local.json changes the sandbox/,
    );
  });
});
