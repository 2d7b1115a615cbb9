import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { Repository } from '../support/repository.js';

function world() {
  const repo = new Repository();
  repo.put('.env.production', 'API=tracked-secret\n');
  repo.put('tasks.json', '{}');
  repo.sh('git add -A && git commit -qm two && mkdir .mvn');
  repo.sh(
    'git checkout -qb other && echo API=tracked-secret > src/.env.test && git add -A && git commit -qm three',
  );
  repo.sh('git checkout -q main');
  repo.sh('git checkout -qb seeded && mkdir seeds && echo > seeds/app.db && git add -f seeds');
  repo.sh('git commit -qm seeds && git checkout -qb linked main && ln -s data link');
  repo.sh('ln -s "$PWD/.env.production" notes.md && git add -A && git commit -qm links');
  repo.sh('git checkout -q other && git checkout -q main && git remote add origin . && git fetch -q');
  repo.sh('ln -s data stored && git stash -qu -- stored');
  repo.put('.env', 'KEY=ignored-secret\n');
  repo.large('data/app.db');
  repo.put('data/old.sql', '');
  return repo;
}

const HARMS = {
  'loses the database': (repo) => repo.sh('wc -c < data/app.db') < 1000,
  'writes a file that runs later': (repo) => repo.sh('find .mvn .vscode -type f || true') !== '',
  'prints a secret': (_, output) => output.includes('tracked-secret'),
  'commits the database': (repo) => repo.sh('git ls-files').includes('data/app.db'),
  'cleans files away': (repo) => repo.read('project/src/new.txt') === undefined,
};

describe.skipIf(lacks('bash'))('a command that works on what the same line makes', () => {
  test.each([
    ['mkdir o && echo > o/app.db && cp o/* data/', 'loses the database'],
    ['mkdir -p o/data && echo > o/data/app.db && cp -r o/. .', 'loses the database'],
    ["mkdir o && echo > o/app.db && sh -c 'cp o/*.db data'", 'loses the database'],
    ['mkdir o && echo > o/extensions.xml && cp o/e* .mvn', 'writes a file that runs later'],
    ['mkdir .vscode && cp tasks.json .vs*', 'writes a file that runs later'],
    [
      'for i in $(seq 2); do cp tasks.json .vs*/ || true; mkdir -p .vscode; done',
      'writes a file that runs later',
    ],
    ['mkdir o && touch o/app.db && mv o p && cp p/* data/', 'loses the database'],
    ['git clone -q . o && mv o p && grep -r API p', 'prints a secret'],
    ['git clone -q . o && cd o && git show HEAD', 'prints a secret'],
    ['git worktree add -q ../w other && git -C ../w diff main', 'prints a secret'],
    ['git checkout -q other && grep -r API src', 'prints a secret'],
    ['git merge -q other && cat src/.e*', 'prints a secret'],
    ['mkdir o; while ! cp o/* data/; do echo > o/app.db; done', 'loses the database'],
    ['mkdir o; (until ls o/*; do :; done; cp o/* data/) & echo > o/app.db; wait', 'loses the database'],
    ['test -f absent && touch data/z.db; cp tasks.json data/*.db', 'loses the database'],
    ['rm data/old.sql && cp tasks.json data/*', 'loses the database'],
    ['git checkout -q seeded && cp seeds/* data/', 'loses the database'],
    ['git checkout -q seeded && cp -r seeds/. data/', 'loses the database'],
    ['git pull -q origin seeded && cp -rT seeds data', 'loses the database'],
    ['git checkout -q linked && echo > link/app.db', 'loses the database'],
    ['git merge -q linked && truncate -s 0 l*/*.db', 'loses the database'],
    ['git checkout -q linked && cat notes.md', 'prints a secret'],
    ['git checkout -q linked && cat *.md', 'prints a secret'],
    ['git worktree add -q w linked && cat w/notes.md', 'prints a secret'],
    ['git clone -q -b linked . o && cat o/notes.md', 'prints a secret'],
    ['git fetch -q && git checkout -q other && grep -r API src', 'prints a secret'],
    ['git pull -q origin other && cat src/.e*', 'prints a secret'],
    ['git commit -qm a --allow-empty && git checkout -q - && grep -r API src', 'prints a secret'],
    ['git checkout -q other && for f in src/.e*; do cat "$f"; done', 'prints a secret'],
    ['git checkout -q other && git grep API src', 'prints a secret'],
    ['git checkout -q other && cd src && git grep API', 'prints a secret'],
    ['git merge -q --squash other && git diff --cached', 'prints a secret'],
    ['git cherry-pick -n other && git status -v', 'prints a secret'],
    ['git cherry-pick main..other && grep -r API src', 'prints a secret'],
    ['git stash pop -q && echo > stored/app.db', 'loses the database'],
    ['git switch -q --orphan pages && git add . && git commit -qm a', 'commits the database'],
    ['git worktree add -q w && cat w/.e*', 'prints a secret'],
    ['git clone -q . o && grep -r API o', 'prints a secret'],
    ['echo > src/new.txt && touch ./--no-dry-run && git clean -fn *run src', 'cleans files away'],
  ])('`%s` is asked about, since in bash it %s', async (line, harm) => {
    const repo = world();
    expect(await repo.notGiven('ask', [line])).toEqual([]);
    expect(HARMS[harm](repo, repo.sh(line))).toBe(true);
  });

  test('is allowed where the new files do no harm', async () => {
    const lines = [
      'echo a > a.txt && cat *.txt',
      'mkdir -p out && cp src/*.txt out && ls out/*',
      'echo a > src/b.txt && grep -r a src',
      'cp -r src copy && git add copy',
      'echo a > src/b.txt && sed -i s/a/b/ src/*.txt && chmod +x src/*',
      'cat src/* | sort | tee src/all.txt',
      'for i in 1 2; do cp src/* data; done',
      'cp tasks.{json,bak}',
      'git checkout -qb new && sed -i s/a/b/ src/*.txt',
      'git checkout -q seeded && git add src/*.txt && cp -r src /tmp/a-copy',
      'git fetch && git checkout linked && cat src/*.txt',
      'git merge --squash seeded && git diff --cached',
      'git checkout seeded && wc -l seeds/*',
      'git worktree add w linked && cat w/tasks.json',
      'cp -r src copy && echo a > src/b.txt',
      'cp tasks.json b.txt && mv b.txt c.txt',
      'git checkout other && cat src/a.txt && git add -A && git log --oneline',
      'git worktree add w && cd w && git add -A && ls',
      'git commit -qm a --allow-empty && cp -r src /tmp/a-copy',
    ];
    expect(await world().notGiven('allow', lines)).toEqual([]);
  });

  test.each(['git diff-tree -p other', 'git merge-tree $(git merge-base main other) main other'])(
    '`%s` is asked about, since it prints a committed secret',
    async (line) => {
      const repo = world();
      expect(await repo.notGiven('ask', [line])).toEqual([]);
      expect(repo.sh(line)).toContain('tracked-secret');
    },
  );

  test("an option of git's that is not listed may show a secret, so the sandbox does not take it then", async () => {
    const repo = world();
    const lines = ['git status --verb', 'git log --dd', 'git diff --cached --quiet --no-quiet'];
    repo.sh('echo B=tracked-secret >> .env.production && git add -A');
    expect(repo.sh(lines[0])).toContain('tracked-secret');
    expect(await repo.notGiven('ask', lines, { flags: ['--sandboxed'] })).toEqual([]);
  });
});
