import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NO_ENV } from '../support/hooks.js';
import { Repository } from '../support/repository.js';

/** Expects the first lines to be allowed and their twins to be asked about, and gives the effects of each line. */
async function judged(repo, quiet, twins) {
  const lines = [...quiet, ...twins];
  const replayed = await repo.replay(lines);
  const wrong = lines.filter((_, at) => replayed[at].verdict !== (at < quiet.length ? 'allow' : 'ask'));
  expect(wrong).toEqual([]);
  return (line) => replayed[lines.indexOf(line)].effects;
}

test("a database client's text is judged as SQL", async () => {
  const repo = new Repository();
  repo.put('data/dev.db', '');
  const sqlite = (text) => `sqlite3 data/dev.db "${text}"`;
  const remote = 'psql postgres://me:hunter2@db.example.com:5433/app -c "select 1"';
  const effectsOf = await judged(
    repo,
    [
      ...['select count(*) from orders', '.tables', '.schema orders', 'pragma table_info(t)'].map(sqlite),
      'sqlite3 -header --csv data/dev.db ".mode csv" "select 1; select 2" | head',
      'psql -U me -h localhost -d app -Atc "select count(*) from orders"',
      "psql postgresql://localhost/app -c '\\dt'",
      'PGPASSWORD=hunter2 psql -l',
      'mysql -u root -phunter2 app -e "show tables"',
      "mariadb -h 127.0.0.1 -e 'select * from orders\\G'",
    ],
    [
      ...[
        'update orders set a = 1 where id = 2',
        'delete from orders where id = 2',
        'select 1; drop table orders',
        '.shell id',
        '.read a.sql',
        '.output a',
        '.import a t',
        '.dump',
        '.tables\n.shell id',
        "select readfile('.env')",
        "select writefile('a', 'b')",
        "select data from fsdir where path = '.env'",
        "attach 'b.db' as b",
        "vacuum into 'b.db'",
        'select password_hash from users',
        'select $(cat a)',
      ].map(sqlite),
      'sqlite3 data/dev.db < a.sql',
      'echo "select 1" | sqlite3 data/dev.db',
      'sqlite3 -cmd ".shell id" data/dev.db "select 1"',
      'sqlite3 -init a.sql data/dev.db "select 1"',
      'sqlite3 ~/new.db "select 1"',
      'sqlite3 "file:a.db?vfs=x" "select 1"',
      'sqlite3 -readonly ~/.mozilla/cookies.sqlite "select 1"',
      "psql -c '\\! id'",
      "psql -c '\\dt \\! id'",
      'psql -c "select 1" -c "drop table a"',
      'psql -c "select 1" -f a.sql',
      'psql -c "select 1" -o a',
      'psql -c "select pg_read_file(\'a\')"',
      'psql -c "copy a to program \'id\'"',
      'psql -h db.example.com -c "select 1"',
      'psql "host=db.example.com" -c "select 1"',
      'psql "postgres://localhost/a?host=db.example.com" -c "select 1"',
      'psql -h /tmp,db.example.com -c "select 1"',
      'PGHOST=db.example.com psql -c "select 1"',
      remote,
      'mysql -e "system id"',
      'mysql -e "select 1; source a.sql"',
      "mysql -e 'select 1 \\! id'",
      'mysql -e "select 1 into outfile \'a\'"',
      'mysql -e "select load_file(\'a\')"',
      'mysql -e "select 1" --init-command="drop table a"',
      'mysql -hdb.example.com -e "select 1"',
    ],
  );
  expect(effectsOf(remote)).toContainEqual(
    expect.objectContaining({ kind: 'fetch', target: 'postgresql://db.example.com:5433' }),
  );
  await repo.says('Bash', { command: remote });
  const { stdout } = await repo.cli('audit', '--json');
  expect([stdout.includes('db.example.com'), stdout.includes('hunter2')]).toEqual([true, false]);
  await repo.always('psql -c "update a set b = 1 where id = 2"', sqlite('update a set b = 1 where id = 2'));
  await judged(
    repo,
    [],
    ['psql -c "update users set admin = 1 where id > 0"', sqlite('delete from a where b')],
  );
});

test('a new work tree beside the project is part of it', async () => {
  const repo = new Repository();
  repo.sh('mkdir ../empty ../full; touch ../full/a; ln -s .config/fish ../link');
  const add = (place) => `git worktree add ${place}`;
  await judged(repo, ['../app-fix -b fix', '../empty', '-b fix ../app-worktrees/fix main'].map(add), [
    ...['../full', '../.fix', '../.config/fish', '../link', '../bin', '../node_modules'].map(add),
    ...['../full/a/b', '/srv/fix', '-B main ../app-fix'].map(add),
    `${add('../app-fix')}; echo a > ../other/a`,
  ]);
  repo.sh('git worktree add -q ../app-fix -b fix');
  await judged(repo, ['cd ../app-fix && echo a > b && git add b'], ['echo a > ../app-fix/.git']);
});

test('a branch whose commits are kept elsewhere may be deleted', async () => {
  const repo = new Repository();
  repo.sh(`git branch merged
    for name in pushed own pair; do git switch -qc $name main; git commit -qm $name --allow-empty; done
    git branch twin pair; git update-ref refs/remotes/origin/pushed pushed
    git symbolic-ref refs/heads/alias refs/heads/own; git switch -q main`);
  await judged(
    repo,
    [
      'git branch -D merged pushed',
      'git branch --delete --force pair',
      'git checkout main && git pull && git branch -D merged',
    ],
    [
      'git branch -D own',
      'git branch -D merged own',
      'git branch -D pair twin',
      'git branch -D pair; git branch -D twin',
      'git branch -D missing',
      'git branch -M merged own',
      'git branch -f own merged',
      'git fetch --prune && git branch -D pushed',
      'git switch merged && git commit -am a && git switch main && git branch -D merged',
      'git -C /srv/gone branch -D merged',
    ],
  );
});

test('a branch may be moved off commits only if they are kept elsewhere', async () => {
  const repo = new Repository();
  repo.sh(`git switch -qc base; git commit -qm base --allow-empty; git switch -qc fix
    for name in work more; do echo a > $name; git add -A; git commit -qm $name; done`);
  const dropping = [
    'git rebase --onto main fix',
    'git rebase --onto HEAD~2 HEAD~1',
    'git rebase --onto main fix~1 fix',
    'git switch base && git rebase --onto main fix~1 fix',
    'git reset --keep main',
  ];
  const keeping = [
    'git rebase --onto main base',
    'git rebase --onto main base fix',
    'git rebase main',
    'git reset --keep',
  ];
  await judged(repo, keeping, dropping);
  const tip = repo.sh('git rev-parse HEAD');
  const keepsWork = (line) =>
    repo.sh(`git checkout -qB fix ${tip}${line} >&2; git log --all --format=%s`).includes('work');
  expect([...keeping, ...dropping].filter(keepsWork)).toEqual(keeping);
});

test('one side of a file in conflict may be taken', async () => {
  const repo = new Repository();
  repo.sh(`git switch -qc side; echo a > a.lock; git add -A; git commit -qm a
    git switch -q main; echo b > a.lock; git add -A; git commit -qm b; git merge side || echo more >> src/a.txt`);
  await judged(
    repo,
    [
      'git checkout --theirs a.lock && git add a.lock',
      'cd src && git checkout --ours -- ../a.lock',
      'git restore --theirs a.lock',
    ],
    ['src/a.txt', 'a.lock src/a.txt', '.', "'*'", '-f a.lock', 'side -- a.lock', 'side', ''].map(
      (rest) => `git checkout --theirs ${rest}`,
    ),
  );
});

test('installed packages may be deleted, whatever their files are called', async () => {
  const repo = new Repository();
  for (const file of ['.github/workflows/a.yml', '.env', '.npmrc', 'id_rsa'])
    for (const folder of ['node_modules/a', 'web/node_modules/a', '.venv/lib/a', 'own/node_modules'])
      repo.put(`${folder}/${file}`, 'a');
  repo.large('node_modules/a/large');
  repo.sh('mkdir linked; ln -s ../own linked/node_modules');
  await judged(
    repo,
    ['rm -rf node_modules', 'rm -rf web/node_modules/ .venv', 'rm -r node_modules/a'],
    [
      'rm -rf node_modules .env',
      'rm -rf node_modules/..',
      'rm -rf web',
      'rm -rf own/node_modules',
      'rm -rf linked/node_modules/',
      'cp -r node_modules/a b',
    ],
  );
  repo.configure({ rules: [{ deny: '*', does: { delete: { glob: '**/.env' } } }] });
  expect(await repo.notGiven('deny', ['rm -rf node_modules'])).toEqual([]);
});

test("versions, shellcheck and places in git's folder are only read", async () => {
  await judged(
    new Repository(),
    [
      ...['pwsh', 'bash', 'zsh', 'fish', 'psql', 'sqlite3'].map((name) => `${name} --version`),
      'perl -v; ruby -v; java -version',
      'shellcheck -x -S warning a.sh',
      'cat "$(git rev-parse --git-path x)/a.md"',
      'cd src && cat "$(git rev-parse --git-dir)/MERGE_MSG"',
    ],
    [
      'pwsh --version -c a',
      'echo a | bash -v',
      'echo a | tclsh --version',
      './pwsh --version',
      'shellcheck .env',
      'shellcheck -xa a.sh',
      'cat "$(git rev-parse --git-path x)/../../.env"',
      'cat "$(git rev-parse --git-path ../.env)"',
      'echo a > "$(git rev-parse --git-path hooks)/pre-commit"',
      'echo a > "$(git rev-parse --git-dir)/config"',
    ],
  );
});

test.each(['.claude', '.claude-work'])('Claude Code may write its plans and notes in %s', async (own) => {
  const repo = new Repository();
  if (own !== '.claude') Object.assign(repo.env, { CLAUDE_CONFIG_DIR: repo.path(own) });
  mkdirSync(repo.path(own, 'plans'), { recursive: true });
  repo.write(`${own}/CLAUDE.md`, 'a');
  symlinkSync('../CLAUDE.md', repo.path(own, 'plans/link.md'));
  const write = (name) => ['Write', { file_path: `${repo.path(own)}/${name}`, content: 'a' }];
  const edit = ['Edit', { file_path: repo.path(own, 'plans/a.md'), old_string: 'a', new_string: 'b' }];
  await judged(
    repo,
    [write('plans/a.md'), write('projects/-app/memory/MEMORY.md'), edit],
    [
      ...`settings.json CLAUDE.md hooks/a.md skills/a/SKILL.md plans/a.sh plans/../CLAUDE.md plans/CLAUDE.md plans/link.md
        projects/-app/a.md skills/plans/a.md ../.other/plans/a.md`
        .split(/\s+/)
        .map(write),
      `echo a > ${repo.path(own, 'plans/a.md')}`,
    ],
  );
});

test('a search is asked about only if it could print from a secret file', async () => {
  const repo = new Repository();
  repo.put('.env', 'API_TOKEN=q8Zr4mW1x9Lk2Vb7Ns5Yt3\n');
  repo.put('local.ini', 'password = w7Hd92kLq0\n');
  const effectsOf = await judged(
    repo,
    [
      'grep -rn TODO .',
      'grep -rniE "todo|fix.*me" . | head',
      "grep -rl -e 'TODO\\|FIXME' -e 'main(' .",
      'grep -r -C2 api_token',
      "grep -rF 'a[0]' .",
      'rg --hidden --no-ignore TODO',
    ],
    [
      ...`TOKEN|-i token|-c q8Z|-l q8Z|-q TODO|-v TODO|-L TODO|-A1 API|password|API_TOKEN=wrong|''|.|'^'|'Z*'|'[A-Z]'
        |-E 'TODO?'|-P TODO|-f src/a.txt|-e TODO -e API|"$(date)"|TODO .env`
        .split(/\s*\|/)
        .map((rest) => `grep -r ${rest} .`),
      "grep -rE 'TODO|' .",
      "grep -r 'TODO\\|API' .",
      "grep -r 'TODO\nAPI' .",
      'grep -r TODO . --invert',
      'npm test; grep -r TODO .',
      'rg -uu --passthru TODO',
      'rg -uu -S token',
      "rg -uu '(?i)token'",
    ],
  );
  expect(effectsOf('grep -r TOKEN .').map(({ target }) => target)).toContain(repo.path('project/.env'));
  for (const rule of [NO_ENV, { deny: '*', does: { read: { secret: true } } }]) {
    repo.configure({ rules: [rule] });
    expect(await repo.notGiven('deny', ['grep -rn TODO .', 'rg -uu TODO'])).toEqual([]);
  }
});

test('a search brings the label "secret" only if it could print from a secret file', async () => {
  const repo = new Repository({
    rules: [
      { allow: '*', does: { read: { command: 'egrep' } }, despite: 'secrets' },
      { deny: '*', after: 'secret', does: { write: true } },
    ],
  });
  await repo.act('Bash', { command: 'grep -rn hello .' });
  expect(await repo.agentWrites('a', 'a')).toBe(true);
  await repo.act('Bash', { command: 'egrep -r KEY .' });
  expect(await repo.agentWrites('b', 'a')).toBe(false);
});

test('a replay tells the work trees of a project that is gone by their names, and none that exists', async () => {
  const repo = new Repository();
  const verdicts = async (project, lines, ...flags) =>
    (await repo.replay(lines, { project, flags })).map(({ verdict }) => verdict);
  const lines = ['/srv/app/a', '/srv/app.worktrees/b/a', '/srv/other/a'].map((file) => `touch ${file}`);
  expect(await verdicts('/srv/app/.worktrees/fix', lines)).toEqual(['allow', 'allow', 'ask']);
  expect(await verdicts('/usr/.worktrees/fix', ['touch /usr/a'])).toEqual(['ask']);
});

test('`coding` looks a package up, and names an author, but sets nothing else', async () => {
  const repo = new Repository();
  const plain = ['npm view zod version', 'git config user.email a@example.com'];
  const others = [
    'npm view https://example.com/a.tgz',
    'git config --global user.name A',
    'git config alias.a !b',
  ];
  expect([await repo.notGiven('allow', plain), await repo.notGiven('ask', others)]).toEqual([[], []]);
});

test("the hook vouches for a note in this project's memory, and leaves another's to Claude Code", async () => {
  const repo = new Repository();
  const note = (folder) => ({
    file_path: repo.path('.claude/projects', folder, 'memory/a.md'),
    content: 'a',
  });
  const own = repo.project.replace(/[^a-z\d]/gi, '-');
  expect([await repo.says('Write', note(own)), await repo.says('Write', note('-other'))]).toEqual([
    'allow',
    'nothing',
  ]);
});

test("git's help, its dry runs and the removal of empty folders are allowed, and really lose nothing", async () => {
  const repo = new Repository();
  repo.sh(`git commit -qm two --allow-empty && git reset -q HEAD~1 && echo loose | git hash-object -w --stdin
    git remote add origin ../none && git notes add -m a && git worktree add -q ../tree
    echo a >> Makefile && git stash -q && echo b >> Makefile && mkdir -p src/old/empty`);
  const commands = {
    worktree: 'add list lock move prune remove repair unlock',
    stash: 'push save pop apply branch store list show drop clear',
    remote: 'add get-url prune remove rename rm set-branches set-head set-url show update',
    notes: 'add append copy list remove show',
  };
  const quiet = [
    ...Object.entries(commands).flatMap(([name, own]) =>
      own.split(' ').map((one) => `git ${name} ${one} --help`),
    ),
    'git reflog expire --dry-run --expire=now --all',
    'git reflog delete -n HEAD@{1}',
    'git prune -n --expire now',
    'find src -depth -type d -empty -exec rmdir {} +',
    'find src -type d -delete',
  ];
  await judged(repo, quiet, [
    'git stash drop --quiet',
    'git submodule foreach --help',
    'git bisect run --help',
    'git reflog expire --expire=now --all',
    'git reflog expire -n --no-dry-run --expire=now --all',
    'git prune --expire -n',
    'git prune -n $(cat a)',
    'git repack -n -ad',
    'find . -type d -empty -delete',
    'find src -empty -delete',
    'find src ! -type d -delete',
    'find src -type d -o -name a.txt -delete',
    'find src -delete -type d',
    'find src -type d -exec rm -r {} +',
  ]);
  const files = () => repo.sh('find . ../tree -type f | sort | xargs cksum');
  const before = files();
  for (const line of quiet) repo.sh(`${line} || true`);
  expect(files()).toBe(before);
  repo.sh('git prune --expire now');
  expect(files()).not.toBe(before);
});

test('a new folder runs nothing, and what is put into it is still asked about', async () => {
  const repo = new Repository();
  symlinkSync('.git', repo.path('project/inner'));
  await judged(
    repo,
    ['mkdir -p .github/workflows .claude/commands .vscode', 'cd src && mkdir .husky'],
    [
      'mkdir -p .github/workflows && cp Makefile .github/workflows',
      'mkdir -p .github/workflows && cd .github/workflows && echo > a.yml',
      'mkdir .vscode && mv src/tasks.json .vscode/',
      'mkdir .git/index.lock',
      'mkdir inner/rebase-merge',
      'mkdir src/.git',
      'mkdir -p ~/.claude/skills/a',
      'mkdir -p ../other/.husky',
    ],
  );
});

test('git may clone the project and list the branches of another folder, but takes nothing from there', async () => {
  const repo = new Repository();
  await judged(
    repo,
    ['git clone . /tmp/a-copy', `git clone ${repo.project} copy`, 'git ls-remote /srv/other'],
    [
      'git ls-remote /tmp/planted',
      'git ls-remote //host/share',
      'git clone /srv/other copy',
      'git clone ./src copy',
      'git fetch /srv/other main',
      `git -C /srv/other fetch ${repo.project} --tags`,
      'git push . main:other',
    ],
  );
});
