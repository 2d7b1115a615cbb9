import { expect, test } from 'vitest';
import { connect, statusOf } from '../support/client.js';
import { Sandbox } from '../support/sandbox.js';

const CODING = { preset: 'coding', holdSeconds: 0, tools: { 'up/shell': { shell: 'command', cwd: 'cwd' } } };
const jsonLines = (values) => values.map((value) => JSON.stringify(value)).join('\n');

test('explain names each effect and its rule, check prints the preset, and doctor warns of a prefix that discards', async () => {
  const rules = [{ allow: 'up/shell', when: { command: { command: ['git branch', 'git status'] } } }];
  const box = new Sandbox({ ...CODING, rules });
  const command = 'cat a.txt && git push --force';
  const { effects } = await box.json(
    'explain',
    'up/shell',
    JSON.stringify({ command }),
    '--project',
    '/srv/app',
  );
  expect(effects).toEqual([
    { kind: 'read', target: '/srv/app/a.txt', command: 'cat a.txt', rule: expect.stringContaining('coding') },
    { kind: 'send', target: 'origin', command: 'git push --force' },
    { kind: 'discard', command: 'git push --force' },
  ]);
  expect((await box.cli('check')).stdout).toContain('{ "allow": "*", "does": { "read": true } }');
  const { servers, problems } = await box.json('doctor');
  expect(servers[0].tools).toContainEqual(
    expect.objectContaining({ name: 'shell', arguments: ['command', 'cwd'], described: true }),
  );
  expect(servers[0].tools).toContainEqual(expect.objectContaining({ name: 'echo', described: false }));
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringContaining('"git branch -D main", which discards'),
  ]);
});

test('replay judges a file of calls as people save it, learns, and names a bad line', async () => {
  const box = new Sandbox(CODING);
  const calls = ['ls', 'tracker list -a', 'tracker list', 'git reset --hard'].map((command) => ({
    server: 'codex',
    tool: 'Bash',
    project: '/srv/app',
    arguments: { command },
  }));
  const file = box.write('calls.jsonl', `\ufeff${jsonLines(calls).replaceAll('\n', '\r\n')}\r\n\r\n`);
  const { stdout } = await box.cli('replay', '--calls', file, '--json', '--learn');
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { verdict: 'allow', effects: [{ kind: 'read' }] },
    { verdict: 'ask', learned: [{ allow: 'codex/Bash', does: { other: { command: 'tracker list' } } }] },
    { verdict: 'allow' },
    { verdict: 'ask' },
  ]);
  expect(box.read('state/store.db')).toBeUndefined();
  expect(await box.cli('replay', '--calls', box.write('bad.jsonl', '\n{"server":"a"}'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('bad.jsonl:2: tool'),
  });
});

test("replay and suggest read a client's own transcripts, and leave out what the user refused", async () => {
  const box = new Sandbox(CODING);
  const lines = ['ls', ...[1, 2, 3].flatMap((n) => [`tracker show ${n}`, `ship now ${n}`])];
  const said = (block) => ({ cwd: '/srv/app', message: { content: [block] } });
  const claude = lines.map((command, id) => said({ type: 'tool_use', id, name: 'Bash', input: { command } }));
  const refusal = said({
    type: 'tool_result',
    tool_use_id: 2,
    is_error: true,
    content: "The user doesn't want to proceed",
  });
  box.write('.claude/projects/app/a.jsonl', `${jsonLines([...claude, refusal])}\n{"cut`);
  const codex = lines.map((cmd, call_id) => ({
    payload: { type: 'function_call', name: 'exec_command', call_id, arguments: JSON.stringify({ cmd }) },
  }));
  box.write(
    '.codex/sessions/2026/a.jsonl',
    jsonLines([{ type: 'session_meta', payload: { cwd: '/srv/app' } }, ...codex]),
  );
  for (const client of ['claude-code', 'codex'])
    expect((await box.cli('replay', '--from', client)).stdout).toContain('7 calls: 1 (14.3%) allowed');
  expect(await box.json('suggest', '--from', 'claude-code')).toEqual([
    {
      saves: 3,
      rule: {
        allow: 'claude-code/Bash',
        does: { other: { command: 'tracker show', with: ['*'] } },
        project: '/srv/app',
      },
    },
  ]);
});

test('an approval does not outlive a change of the script that its card showed', async () => {
  const box = new Sandbox(CODING);
  const withScript = (release) => box.write('app/package.json', JSON.stringify({ scripts: { release } }));
  const client = await connect(box);
  const release = async () =>
    statusOf(await client.call('shell', { command: 'npm run release', cwd: box.path('app') }));
  withScript('echo done');
  await release();
  await box.approveNext();
  withScript('git reset --hard');
  expect(await release()).toBe('pending');
  expect((await box.pending())[0].summary).toMatch(/^Discards uncommitted changes/);
  await box.approveNext();
  expect(await release()).toBe('ran');
});
