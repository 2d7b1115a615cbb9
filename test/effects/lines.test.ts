// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell lines
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codingVerdict, effectsOfLine, shellCall } from '../support/effects.js';
import { tempFolder } from '../support/sandbox.js';

test.each([
  ['echo hi 2>&1 >/dev/null', []],
  ['cat a ~/b < c > d', ['read a', 'read c', 'read ~/b', 'write d']],
  ['cd src && cat a', ['read src/a']],
  ['cd src; rm a', ['delete a', 'delete src/a']],
  ['cd src || exit 1; rm a', ['delete src/a']],
  ['! cd src && rm a', ['delete a']],
  ['(cd /etc); rm a', ['delete a']],
  ['echo | cd /etc; rm a', ['delete /etc/a', 'delete a']],
  ['cd /etc & rm a', ['delete /etc/a', 'delete a']],
  ['if cd src; then rm a; else rm b; fi', ['delete b', 'delete src/a']],
  ['cd "$(cat a)" && rm b', ['delete ?', 'read a']],
  ['while true; do rm a; cd ..; done', ['delete ?']],
  ['f=a; cat $f "${f}.b"', ['read a', 'read a.b']],
  ['f=a; true && f=b; cat $f', ['read a', 'read b']],
  ['f="a b"; cat "$f"', ['read a b']],
  ['f="a .env"; cat $f', ['?', 'read ?']],
  ['f=a; read f; cat "$f"', ['?', 'read ?']],
  ['for f in a b; do cat $f; done', ['read a', 'read b']],
  ['f=a; for n in 1 2; do cat "./$f"; f=b; done', ['read ?']],
  ['cat src/{a,b}.ts', ['read src/a.ts', 'read src/b.ts']],
  ['cat "$(cat <<\'E\'\nnotes\nE\n)" "$(pwd)/b"', ['read b', 'read notes']],
  ['cat <(cat a)', ['read a']],
  ['echo $API_KEY', ['read']],
  ['echo "${API_KEY:-none}"', ['read']],
  ['echo $HOME $?', []],
  ['CI=1 timeout 5 env NO_COLOR=1 cat a', ['read a']],
  ['PATH=/tmp; cat a', ['?', 'read a']],
  ['LD_PRELOAD=x.so cat a', ['?', 'read a']],
  ['export GIT_SSH_COMMAND=x', ['?']],
  ['APP_MODE=test cat a', ['other export APP_MODE=test', 'read a']],
  ["bash -lc 'cd src && cat a'", ['read src/a']],
  ['bash build.sh now', ['other bash build.sh']],
  ['cat a | sh', ['?', 'read a']],
  ['eval cat a', ['?']],
  ['command cd /etc; rm a', ['?', 'delete a']],
  ['sudo cat a', ['read a', 'system']],
  ['deployer push prod', ['other deployer push prod']],
  ['deployer', ['other']],
  ['./cat a', ['other ./cat a', 'read a']],
  ['/bin/cat a', ['read a']],
  ['cat --odd a', ['other cat --odd a', 'read a']],
  ['rm -r src', ['delete src/**', 'discard']],
  ['rm -rf dist /tmp/scratch', ['delete /tmp/scratch/**', 'delete dist/**']],
  ['rm -rf /tmp', ['delete /tmp/**', 'discard']],
  ['rm -rf dist/..', ['delete ./**', 'discard']],
])('%j has the effects %j', async (line, effects) => expect(await effectsOfLine(line)).toEqual(effects));

test('a pattern stands for the files that it matches, and a link for where it leads', async () => {
  const project = tempFolder();
  mkdirSync(`${project}/src`);
  for (const file of ['.env', 'a.ts', 'src/b.ts']) writeFileSync(`${project}/${file}`, '');
  symlinkSync('../.env', `${project}/src/notes`);
  symlinkSync('/etc', `${project}/dist`);
  expect(await effectsOfLine('cat *.ts */b.ts', { project })).toEqual(['read a.ts', 'read src/b.ts']);
  expect(await effectsOfLine('cd src; cat b.ts', { project })).toEqual(['read src/b.ts']);
  const verdicts = {
    'cat *.ts': 'allow',
    'cat .e?v': 'ask',
    'cat .[a-z]*': 'ask',
    'cat src/*': 'ask',
    'cat < src/notes': 'ask',
    'echo > dist/hosts': 'ask',
    'echo > dist/../hosts': 'ask',
    'rm -r dist/': 'ask',
    'echo > .git/hooks/pre-commit': 'ask',
    'echo > .env.example': 'allow',
  };
  for (const [line, verdict] of Object.entries(verdicts))
    expect([line, await codingVerdict(shellCall(line, { project }))]).toEqual([line, verdict]);
});

test('names that find gives xargs as lines are judged only while none can split', async () => {
  const project = tempFolder();
  for (const file of ['.env', 'a.go']) writeFileSync(`${project}/${file}`, '');
  const verdictOn = (line) => codingVerdict(shellCall(line, { project }));
  const search = 'find . -name "*.go" | xargs grep -l x';
  const others = ['find . | xargs cat', 'find . -name "*.go" | xargs rm', `touch 'a .env b.go'; ${search}`];
  expect(await Promise.all([search, ...others].map(verdictOn))).toEqual(['allow', 'ask', 'ask', 'ask']);
  mkdirSync(`${project}/a .env b.go`);
  expect(await verdictOn(search)).toBe('ask');
});

test.each([
  ...`.cursor/hooks/check.sh .gemini/hooks/a.sh .codex/hooks/a.sh .windsurf/hooks.json lefthook.yaml lefthook-local.yml
    .lefthook/pre-commit/a.sh .devcontainer.json .gitea/workflows/ci.yml .forgejo/workflows/ci.yml .drone.yml .woodpecker/a.yml`
    .split(/\s+/)
    .map((file) => `echo > ${file}`),
  ...`.config/Claude/claude_desktop_config.json .codex/config.toml .cursor/mcp.json .gemini/settings.json .yarnrc.yml
    .cache/huggingface/stored_tokens`
    .split(/\s+/)
    .map((file) => `cat /home/me/${file}`),
])('the preset asks about `%s`', async (line) => expect(await codingVerdict(shellCall(line))).toBe('ask'));

test("a project's own copy of such settings may be read", async () =>
  expect(await codingVerdict(shellCall('cat .codex/config.toml .yarnrc.yml'))).toBe('allow'));
