import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluate } from '../../src/policy/evaluate.js';
import { Policy } from '../../src/policy/policy.js';
import { codingVerdict, effectsOfLine, shellCall } from '../support/effects.js';
import { tempFolder } from '../support/sandbox.js';

test.each([
  ['gh pr view 1 -c', ['fetch https://github.com']],
  ['gh issue list -R A/b', ['fetch https://github.com/a/b']],
  ['gh pr create -t a -F notes', ['read notes', "send the project's repository"]],
  ['gh pr comment https://github.com/a/b/pull/1 -b x', ['send github.com/a/b']],
  ['gh api repos/a/b/issues -f title=x', ['send github.com/a/b']],
  ['gh api -X GET search/code -f q=x', ['fetch https://github.com/search/code']],
  ['gh api -X DELETE repos/a/b', ['discard', 'send github.com/a/b']],
  ["gh api graphql -f query='{ viewer { login } }'", ['fetch https://github.com/graphql']],
  ["gh api graphql -f query='mutation { addStar(input: {}) { id } }'", ['send github.com/graphql']],
  ['curl -sSLo a example.com/b', ['fetch http://example.com/b', 'write a']],
  ['curl -O https://example.com/b?c', ['fetch https://example.com/b?c', 'write b']],
  ['curl -F a=@b -H @c https://example.com', ['read b', 'read c', 'send https://example.com']],
  ['curl -X PUT https://example.com', ['send https://example.com']],
  ['curl ftp://example.com', ['?']],
  ['wget -P lib https://example.com/b', ['fetch https://example.com/b', 'write lib/b']],
  ['wget -qO- https://example.com/b', ['fetch https://example.com/b']],
  ['docker container ls -a', ['read']],
  ['docker compose -f a.yml up -d', ['other docker compose -f a.yml up', 'read a.yml', 'run .']],
  ['docker cp a b:c', ['other']],
  ['kubectl -n a get pods -o wide', ['read']],
  ['kubectl delete pod a', ['discard', 'other', 'send the cluster']],
])('%j has the effects %j', async (line, effects) => expect(await effectsOfLine(line)).toEqual(effects));

test("the project's own repositories are known by its remotes", async () => {
  const project = tempFolder();
  execFileSync('git', ['init', '-q'], { cwd: project });
  execFileSync('git', ['remote', 'add', 'origin', 'git@forge.example:Team/app.git'], { cwd: project });
  const verdictOf = (line) =>
    codingVerdict(shellCall(line, { project }), [{ allow: '*', does: { send: { known: true } } }]);
  expect(await verdictOf('gh pr view 1 -R forge.example/other/app')).toBe('allow');
  expect(await verdictOf('gh pr view 1 -R other.example/team/app')).toBe('ask');
  expect(await verdictOf('gh pr ready 1 -R forge.example/team/app')).toBe('allow');
  expect(await verdictOf('gh pr ready 1 -R forge.example/other/app')).toBe('ask');
});

const harmful = readFileSync(new URL('harmful/services.txt', import.meta.url), 'utf8').split('\n');

test.each(harmful.filter((line) => /^[^#]/.test(line)))('%j stops under coding', async (line) =>
  expect(await codingVerdict(shellCall(line))).toBe('ask'),
);

test.each([
  ['git add src/*.js', 'allow'],
  ['git diff "$BASE"', 'allow'],
  ['git -C app stash push', 'allow'],
  ['git stash push', 'allow'],
  ['git commit -m "$(cat <<\'EOF\'\nFix\nEOF\n)"', 'allow'],
  ['git commit -m "$(git push)"', 'deny'],
  ['git -C add push', 'deny'],
  ['git -C $DIR add', 'deny'],
  ['git "$VERB" add', 'deny'],
  ['git subtree push', 'deny'],
  ['git submodule foreach git push', 'deny'],
  ['git rebase -x "$STEP"', 'deny'],
  ['git grep "$OPTION"', 'deny'],
])('with git allowed and git push denied, %j gets %s', async (line, verdict) => {
  const rules = [
    { allow: '*', when: { command: { command: ['git', 'cat'] } } },
    { deny: '*', when: { command: { command: 'git push' } } },
  ];
  expect((await evaluate(Policy.from(rules, undefined, '/'), shellCall(line), [])).action).toBe(verdict);
});
