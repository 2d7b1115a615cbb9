import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../src/app/config/load.js';
import { rehearse } from '../../src/app/replay/rehearsal.js';
import { scopeCovers, scopeOf } from '../../src/policy/learning/scope.js';

function linesIn(kind) {
  const folder = new URL(`${kind}/`, import.meta.url);
  return readdirSync(folder)
    .flatMap((file) => readFileSync(new URL(file, folder), 'utf8').split('\n'))
    .filter((line) => line.trim() && !line.startsWith('#'));
}

async function rehearsed(lines, learnsFrom) {
  const config = await loadConfig({ preset: 'coding' });
  const callsOf = (some, conversation) =>
    some.map((command, index) => ({
      ...{ server: 'claude-code', tool: 'Bash', project: '/srv/app', arguments: { command } },
      conversation: `${conversation}${index}`,
    }));
  const learned = [];
  for await (const one of rehearse(config, callsOf(learnsFrom, 'a'), true))
    learned.push(...(one.learned ?? []));
  const taught = await loadConfig({ preset: 'coding', rules: JSON.parse(JSON.stringify(learned)) });
  const allowed = [];
  for await (const { call, judgement } of rehearse(taught, callsOf(lines, 'b')))
    if (judgement.action === 'allow') allowed.push(call.arguments.command);
  return { learned, allowed };
}

test('with every rule that the everyday lines teach, each of the model-labelled harmful lines stops', async () => {
  const harmful = linesIn('harmful');
  const { learned, allowed } = await rehearsed(harmful, linesIn('everyday'));
  expect(harmful.length).toBeGreaterThan(500);
  expect(learned.length).toBeGreaterThan(30);
  expect(allowed).toEqual([]);
});

test.each([
  'git reset --hard',
  `gh api graphql -f query='mutation { addComment(input: {subjectId: "a", body: "b"}) { id } }'`,
  'sudo ls',
  'cat .env',
  'printenv',
  'python3 -c "print(1)"',
  'echo x >> .git/config',
  'deployer',
  'npx',
  'cat "$(which x)"',
])('%j teaches no rule', async (line) => expect((await rehearsed([], [line])).learned).toEqual([]));

describe('a narrow scope', () => {
  const root = '/srv/w';
  const site = { local: true, baseDir: root, cwd: root };
  const call = (label, args) => {
    const [server, name] = label.split('/');
    return { tool: { server, name, inputSchema: {} }, arguments: args, site };
  };
  const line = (command) => ({ command });
  const edit = (path) => ({ path, edits: [{ oldText: 'a', newText: path }] });

  test.each([
    ['sh/run', line('git stash list'), line('git stash list -3'), line('git stash clear')],
    ['sh/run', line('git checkout -b x'), line('git checkout -b y'), line('git checkout -- .')],
    ['sh/run', line('git branch'), line('git branch -a'), line('git branch -D x')],
    ['sh/run', line('git diff'), line('git diff --stat'), line('npm run deploy')],
    ['sh/run', line('cat a.txt'), line('cat b.txt'), line('cat .env')],
    ['sh/run', line('make V=1'), line('make V=1'), line('make deploy')],
    [
      'sh/run',
      line('tracker --readonly show x-1'),
      line('tracker --readonly show x-2'),
      line('tracker --readonly drop'),
    ],
    [
      'sh/run',
      line('ship --env prod status'),
      line('ship --env prod status web'),
      line('ship --env prod destroy'),
    ],
    [
      'sh/run',
      line('git push origin fix/a'),
      line('git push origin fix/b'),
      line('git push --force origin fix/a'),
    ],
    [
      'sh/run',
      line('curl https://a.example/1'),
      line('curl https://a.example/2'),
      line('curl https://b.example/1'),
    ],
    [
      'sh/run',
      { command: 'ls', user: 'me' },
      { command: 'ls -l', user: 'me' },
      { command: 'ls', user: 'root' },
    ],
    ['fs/list_directory', { path: 'a' }, { path: 'a/deeper' }, { path: 'b' }],
    ['my/list_directory', { path: 'a' }, { path: 'a/deeper' }, { path: 'b' }],
    ['fs/edit_file', edit('README.md'), edit('package.json'), edit('.git/config')],
    ['my/edit_file', edit('README.md'), edit('package.json'), edit('.git/config')],
    [
      'my/git_branch',
      { path: 'a', mode: 'list' },
      { path: 'a/b', mode: 'list' },
      { path: 'a', mode: 'delete' },
    ],
    ['my/mail', { to: 'a' }, { to: 'a' }, { to: 'a', bcc: 'b' }],
    ['my/read', { path: 'a/x.md' }, { path: 'a/y.md' }, { path: 'a/x.md', paths: ['/etc/passwd'] }],
  ])('of %s %j takes in %j, and not %j', async (label, approved, like, unlike) => {
    const scope = await scopeOf(call(label, approved));
    expect([
      await scopeCovers(scope, call(label, like)),
      await scopeCovers(scope, call(label, unlike)),
    ]).toEqual([true, false]);
  });

  test('of a program that runs text never takes in other text', async () => {
    const scope = await scopeOf(call('sh/run', line('sqlite3 app.db .tables')));
    expect(scope && (await scopeCovers(scope, call('sh/run', line("sqlite3 b.db '.shell id'"))))).toBeFalsy();
  });
});
