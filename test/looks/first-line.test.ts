import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { Repository } from '../support/repository.js';

describe.skipIf(lacks('git') || lacks('bash'))("a card's first line", () => {
  const tracking =
    'git remote add origin ../a; git remote add production ../b; git config branch.main.remote production';
  const twoCommits = 'git commit -q --allow-empty -m two';

  test.each([
    ['git push --force', tracking, /^May discard commits of main on production; sends main to production/],
    [
      'git push --force --dry-run origin main',
      tracking,
      /^Only tries a push to origin, and changes nothing$/,
    ],
    ['git push origin :old', tracking, /^Deletes old on origin/],
    ['git switch -c new && git push', tracking, /^Sends to a remote that cannot be told/],
    ['git reset --hard HEAD~1', twoCommits, /^Drops 1 commit from main$/],
    [
      'git reset --hard HEAD~1',
      `${twoCommits}; echo a >> Makefile`,
      /^Discards uncommitted changes and drops 1 commit from main$/,
    ],
    ['git reset --hard', 'true', /has no uncommitted changes now$/],
    ['git clean -fd', 'touch junk.txt', /^Deletes junk\.txt, which git does not track$/],
    [
      "find src -name '*.orig' -delete",
      'touch src/a.orig',
      /^Discards the files that it picks in src; deletes \*\.orig files in ~\/project\/src$/,
    ],
    ['git checkout -- Makefile', 'true', /^Discards any uncommitted changes in Makefile$/],
  ])('for `%s` is true', async (line, before, summary) => {
    const repo = new Repository();
    repo.sh(before);
    expect((await repo.cardOf(line)).summary).toMatch(summary);
  });
});

test.skipIf(lacks('git')).each([
  ['cp .env env.bak', /env\.bak\/\.env/],
  ['git add -f .env', /some files|all in it/],
  ['mv src out', /Discards/],
])('the first line of `%s` says nothing untrue', async (line, untrue) => {
  expect((await new Repository().cardOf(line)).summary).not.toMatch(untrue);
});
