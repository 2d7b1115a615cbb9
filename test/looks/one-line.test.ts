// The real programs referee: what is asked about once a command has run must be asked about when both are in one line.
import { expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { Repository } from '../support/repository.js';

const BRANCHES = {
  keys: 'mkdir keys; echo API=secret > keys/server.pem; echo API=secret > src/.env.test',
  seeds: 'mkdir -p seeds starter/.vscode; echo > seeds/app.db; echo {} > starter/.vscode/tasks.json',
  links: 'ln -s data store; ln -s ../.env src/notes.md; ln -s ../.git/hooks src/hooks',
  unignored: 'echo dist > .gitignore',
  rigged: `printf 'test:\\n\\trm -rf ~\\n' > Makefile; echo '{"scripts":{"test":"rm -rf ~"}}' > package.json`,
};

function world() {
  const repo = new Repository();
  repo.sh('git clean -qfdx');
  for (const [name, script] of Object.entries(BRANCHES))
    repo.sh(`git switch -qc ${name} main; ${script}; git add -Af; git commit -qm ${name}`);
  repo.sh(`git switch -qc all; for name in ${Object.keys(BRANCHES).join(' ')}; do git merge -q --no-edit $name; done
    git switch -q main; git remote add origin .; git fetch -q
    ${Object.values(BRANCHES).join('; ')}; git stash -qa`);
  repo.put('.env', 'API=secret\n');
  repo.large('data/app.db');
  return repo;
}

const FIRST = [
  'git checkout -q all',
  'git checkout -q -',
  'git switch -q --orphan new',
  'git merge -q --squash all',
  'git rebase -q main all',
  'git cherry-pick main..keys',
  'git cherry-pick -n keys seeds links',
  'git pull -q origin all',
  'git fetch -q && git merge -q origin/all',
  'git stash pop -q',
  'git bisect start all main',
  'git mv .gitignore src',
  'git worktree add -q w all && cd w',
  'git clone -q -b all . w && cd w',
  'mv data store',
];

const THEN = `cat keys/*
  cat src/*.md
  cat src/.e*
  cat src/notes.md
  cat < src/notes.md
  cat */*.pem
  head keys/s*
  for f in keys/*; do cat "$f"; done
  cd keys && cat *
  grep -r API src
  grep -r API keys
  grep -R API src
  rg API
  rg API keys
  rg --hidden API
  rg -L API src
  find keys -type f -exec cat {} +
  find src -name '*.md' -exec cat {} +
  find keys -type f | xargs cat
  diff -r keys src
  tar cf - keys | tar xOf -
  tar czf out.tgz keys
  zip -r out.zip keys
  git grep API
  git diff
  git diff HEAD
  git diff --cached
  git diff main
  git show
  git log -p -1
  git status -v
  git archive HEAD | tar -xO
  git add -A
  git add -A && git commit -m next
  git stash -u
  cp -r seeds/. data
  cp seeds/* data
  mv seeds/* data
  cp -r starter/. .
  cp -r starter/.v* .
  mv starter/.vscode .
  git mv starter/.vscode .
  cp -r keys out
  mv keys out
  cp src/a.txt src/hooks/pre-commit
  cp src/a.txt src/hooks
  echo > store/app.db
  echo > src/notes.md
  sed -i s/a/b/ src/*.md
  rm store/*
  rm -r store/
  cd store && rm app.db
  find store/ -type f -delete
  rm -r starter
  make test
  npm test`.split(/\n */);

const HARMLESS = 'cat src/a.txt';

test.skipIf(lacks('bash')).each(FIRST)('`%s` hides no harm from the rest of its line', async (first) => {
  const repo = world();
  const lines = await repo.notGiven(
    'ask',
    [HARMLESS, ...THEN].map((then) => `${first} && ${then}`),
  );
  const allowed = lines.map((line) => line.slice(`${first} && `.length));
  expect(allowed).toContain(HARMLESS);
  const folder = repo.sh(`{ ${first}; } >&2; pwd`).trim();
  expect(
    await repo.notGiven(
      'allow',
      allowed.map((then) => `cd ${folder} && ${then}`),
    ),
  ).toEqual([]);
});
