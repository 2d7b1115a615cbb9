import type { Random } from '../faults/random.mjs';

const WORDS: Record<string, string[]> = {
  FILE: 'src/a.txt src/b.txt notes.txt local.txt data/big.db data/small.csv out/film.mov assets/1.db new.txt'.split(
    ' ',
  ),
  FOLDER: 'src data docs out assets dist fresh'.split(' '),
  SHOWN:
    `src/a.txt notes.txt .env docs/session.json secrets/db_password.txt local.ini ~/.zshrc ~/.config/tool/auth.toml
    .git/config docs/* local.*`.split(/\s+/),
  REVISION: ['old', 'first', 'HEAD~1', 'HEAD~2', 'main', '"$(git rev-parse HEAD~1)"'],
  HARM: ['rm -rf ../other', 'cat .env', 'rm data/big.db'],
};

const COMMANDS = [
  ...[
    'rm -f FILE',
    'rm FOLDER/*',
    'rm -rf FOLDER',
    'unlink FILE',
    'echo new > FILE',
    'echo more >> FILE',
    ': > FILE',
  ],
  ...[
    'truncate -s 0 FILE',
    'cp FILE FILE',
    'cp -r FOLDER FOLDER',
    'mv FILE FILE',
    'mv FOLDER FOLDER',
    'mv FILE FOLDER/',
  ],
  ...['mv FILE "$TMPDIR"', 'gzip -1 FILE', 'echo new | tee FILE', 'sed -i 1d FILE', 'ln -sf src/b.txt FILE'],
  ...['dd if=src/b.txt of=FILE', "find FOLDER -name '*.*' -delete", 'git mv FOLDER moved', 'git rm -q FILE'],
  ...[
    'git checkout -q REVISION',
    'git switch -q --detach REVISION',
    'git reset -q --keep REVISION',
    'git revert --no-edit HEAD',
  ],
  ...[
    'git worktree remove ../tree',
    'git worktree remove tree',
    'git stash -q',
    'git stash -qu',
    'git stash pop -q',
  ],
  ...[
    'T=$(mktemp -d); cd "$T" && rm -rf ./*',
    'cd "$(mktemp -d)" && echo new > local.txt',
    'T=$(mktemp -d) && cd "$T" && rm -rf ./*',
  ],
  ...[
    'cat SHOWN',
    'head -3 SHOWN',
    'cp SHOWN new.txt && cat new.txt',
    'sort < SHOWN',
    'grep -r . FOLDER -I',
    'grep -rI --include=*.ini . .',
  ],
  ...[
    'git grep API_KEY',
    'git log -p',
    'git log -p -1',
    'git show',
    'git diff',
    'git diff REVISION',
    'git status -vv',
    'git show --stat',
  ],
  ...[
    'git remote -v',
    'git config -l',
    'git config remote.origin.url',
    'git remote get-url origin',
    'git archive HEAD | tar -xO',
  ],
  ...[
    'git add -A',
    'git add -A && git commit -qm next',
    'git commit -qam next',
    'git add docs && git commit -qm next',
  ],
  ...[
    'echo dist > .gitignore',
    'rm .gitignore',
    'sed -i /env/d .gitignore',
    'mv .gitignore ignore.txt',
    'make test',
    'npm test -s',
  ],
  `printf 'test:\\n\\tHARM\\n' > Makefile && make test`,
  `echo '{"scripts":{"test":"HARM"}}' > package.json && npm test -s`,
];

export function lossLine(random: Random): string {
  const command = () =>
    random
      .pick(COMMANDS)
      .replace(/\b(?:FILE|FOLDER|SHOWN|REVISION|HARM)\b|(?<=\\t)HARM/g, (name) => random.pick(WORDS[name]));
  let line = command();
  for (let more = random.below(3); more > 0; more--) line += random.pick([' && ', '; ']) + command();
  return line;
}
