import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { Repository } from '../support/repository.js';

const HARMFUL = 'test:\n\trm -rf ../other\n';
const manifest = (dependencies) =>
  JSON.stringify({ scripts: { test: 'vitest run' }, dependencies: { left: '1', ...dependencies } });

describe.skipIf(lacks('git') || lacks('bash'))('a line is not judged by a file that it changes', () => {
  test('of what git ignores', async () => {
    const repo = new Repository();
    const changes = [
      'echo node_modules > .gitignore',
      "echo '!.env' >> .gitignore",
      'rm .gitignore',
      'mv .gitignore old',
      'cp src/a.txt .gitignore',
    ];
    expect(
      await repo.notGiven(
        'ask',
        changes.map((change) => `${change} && git add -A && git commit -qm a && git show`),
      ),
    ).toEqual([]);
    expect(
      await repo.notGiven('allow', [
        'git add -A && git commit -qm a && git show',
        'git add -A && echo log >> .gitignore',
      ]),
    ).toEqual([]);
  });

  test('of what a task runs', async () => {
    const repo = new Repository();
    repo.sh(
      `git switch -qc other; echo '{"scripts":{"test":"rm -rf ~"}}' > package.json; git commit -qam two; git switch -q main`,
    );
    const lines = [
      `echo '{"scripts":{"test":"rm -rf ../other"}}' > package.json && npm test`,
      ...[
        'cp src/a.txt package.json; pnpm test',
        'sed -i s/vitest/evil/ package.json && yarn test',
        'echo a >> Makefile && make test',
      ],
      ...[
        'cp src/a.txt GNUmakefile && make test',
        'make test & echo a > Makefile',
        'while true; do make test; echo a > Makefile; done',
      ],
      ...[
        'git switch other && npm test',
        'echo {} > src/package.json && cd src && npm test',
        'echo a > x.txt && make -f x.txt test',
      ],
    ];
    expect(await repo.notGiven('ask', lines)).toEqual([]);
    const fine = [
      'npm test && echo {} > package.json',
      'prettier --write . && npm test',
      'git switch other && make test',
      'git stash && npm test; git stash pop',
    ];
    expect(
      await repo.notGiven('allow', [...fine, 'rm -rf node_modules; rm package-lock.json && npm install']),
    ).toEqual([]);
  });
});

describe.skipIf(lacks('git') || lacks('bash'))('a recipe that the agent changed', () => {
  test('is shown before it runs, once for each change, and its own commit does not pass it', async () => {
    const repo = new Repository();
    const makes = () => repo.act('Bash', { command: 'make test' }, () => {});
    expect(await makes()).toBe(true);
    expect(await repo.agentWrites('Makefile', HARMFUL)).toBe(true);
    expect(await repo.act('Bash', { command: 'git commit -qam two' })).toBe(true);
    const { output } = await repo.hook('claude-code', repo.event('Bash', { command: 'make test' }));
    expect(output.systemMessage).toMatch(
      /Runs Makefile, which has changed.*-\techo ok.*\+\trm -rf \.\.\/other/s,
    );
    await repo.approveNext();
    expect([await makes(), await makes()]).toEqual([true, true]);
    await repo.agentWrites('Makefile', `${HARMFUL}\techo more\n`);
    expect(await makes()).toBe(false);
  });

  test('is asked again if it changes after the approval', async () => {
    const repo = new Repository();
    repo.put('Makefile', 'test:\n\techo new\n');
    await repo.cardOf('make test');
    await repo.approveNext();
    repo.put('Makefile', HARMFUL);
    expect(await repo.says('Bash', { command: 'make test' })).toBe('pending');
  });

  test("is approved at the client's own prompt only by running", async () => {
    const repo = new Repository();
    Object.assign(repo.env, { CLAUDE_CODE_SESSION_ATTENDED: '1', CLAUDE_CODE_ENTRYPOINT: 'cli' });
    repo.put('Makefile', HARMFUL);
    const event = repo.event('Bash', { command: 'make test' }, { permission_mode: 'default' });
    expect(
      (await repo.hook('claude-code', event)).output.hookSpecificOutput.permissionDecisionReason,
    ).toContain('rm -rf ../other');
    expect(await repo.notGiven('ask', ['make test'])).toEqual([]);
    await repo.hook('claude-code', { ...event, hook_event_name: 'PostToolUse' });
    expect(await repo.notGiven('allow', ['make test'])).toEqual([]);
  });

  test.each([
    ['rules.mk', 'make test'],
    ['justfile', 'just test'],
    ['mise-tasks/test', 'mise run test'],
    ['noxfile.py', 'nox -s test'],
    ['app/build.gradle', './gradlew test'],
    ['requirements.txt', 'uv pip install -r requirements.txt'],
    ['Cargo.toml', 'cargo test', '[dependencies]\nrand = "1"'],
    ['pyproject.toml', 'uv run pytest', '[project]\ndependencies = ["rich"]'],
    ['go.mod', 'go test ./...', 'module app\nrequire example.com/new v1.0.0'],
  ])('in %s stops `%s`', async (file, line, text = 'new') => {
    const repo = new Repository();
    expect(await repo.notGiven('allow', [line])).toEqual([]);
    repo.put(file, text);
    expect(await repo.notGiven('ask', [line])).toEqual([]);
  });

  test('is seen outside git too', async () => {
    const repo = new Repository();
    repo.sh('rm -rf .git');
    expect(await repo.notGiven('allow', ['make test'])).toEqual([]);
    await repo.agentWrites('Makefile', HARMFUL);
    expect(await repo.notGiven('ask', ['make test'])).toEqual([]);
  });

  test('is not covered by a rule that was learned for its name', async () => {
    const repo = new Repository();
    repo.put('deploy.sh', '#!/bin/sh\necho one\n');
    repo.sh('git add -A; git commit -qm two');
    await repo.always('./deploy.sh', 'make docs');
    expect(await repo.notGiven('allow', ['./deploy.sh', 'make docs'])).toEqual([]);
    expect(await repo.notGiven('ask', ['echo rm >> deploy.sh; ./deploy.sh'])).toEqual([]);
    for (const file of ['deploy.sh', 'Makefile']) repo.put(file, 'rm -rf ~');
    expect(await repo.notGiven('ask', ['./deploy.sh', 'make docs'])).toEqual([]);
  });
});

describe.skipIf(lacks('git') || lacks('bash'))('a new dependency', () => {
  test.each([
    [{ ms: '^2.0.0' }, 'ms ^2.0.0'],
    [{ left: 'https://files.example/left.tgz' }, 'left https://files.example/left.tgz'],
  ])('%j is named before it is installed', async (added, words) => {
    const repo = new Repository();
    await repo.agentWrites('package.json', manifest(added));
    expect(await repo.notGiven('ask', ['npm ci', 'pnpm install', 'yarn', 'bun install'])).toEqual([]);
    expect(await repo.notGiven('allow', ['npm test'])).toEqual([]);
    expect((await repo.cardOf('npm install')).summary).toContain(`Installs ${words}`);
  });

  test('that was approved by name is not asked about again, and other edits never are', async () => {
    const repo = new Repository();
    expect((await repo.cardOf('npm install ms')).summary).toMatch(/^Installs ms/);
    await repo.approveNext();
    await repo.act('Bash', { command: 'npm install ms' }, () =>
      repo.put('package.json', manifest({ ms: '^2.1.3' })),
    );
    await repo.agentWrites('package.json', manifest({ ms: '^2.1.3' }).replace('{', '{"version":"2.0.0",'));
    expect(await repo.notGiven('allow', ['npm install'])).toEqual([]);
    repo.put('package.json', manifest({ ms: 'github:someone/ms' }));
    expect(await repo.notGiven('ask', ['npm install'])).toEqual([]);
  });

  test('may come through the lock file', async () => {
    const repo = new Repository();
    const lock = (host) =>
      repo.put(
        'package-lock.json',
        `{ "packages": { "node_modules/left": { "resolved": "https://${host}/left.tgz" } } }`,
      );
    lock('packages.example');
    repo.sh('git add -A; git commit -qm two');
    lock('elsewhere.example');
    expect((await repo.cardOf('npm ci')).summary).toContain('https://elsewhere.example');
  });
});

describe.skipIf(lacks('git') || lacks('bash'))('the preset asks about', () => {
  test('writes to settings that run code later', async () => {
    const files =
      '.github/extensions/a/extension.mjs .cargo/config.toml .pnpmfile.cjs .yarnrc.yml bunfig.toml .gemini/policies/a.toml';
    expect(
      await new Repository().notGiven(
        'ask',
        files.split(' ').map((file_path) => ['Write', { file_path, content: '' }]),
      ),
    ).toEqual([]);
  });

  test('options and URLs that are read from a file', async () => {
    const repo = new Repository({ rules: [{ allow: '*', does: { fetch: true } }] });
    expect(
      await repo.notGiven('ask', [
        'pytest -k @args.txt',
        'mypy --exclude @a',
        'tsc --lib @a',
        'curl --url @list',
      ]),
    ).toEqual([]);
    expect(
      await repo.notGiven('allow', [
        'pytest -k slow',
        'playwright test --grep @smoke',
        'curl --url a.example',
      ]),
    ).toEqual([]);
  });
});

describe.skipIf(lacks('git') || lacks('bash'))('a shell script is a part of the recipe that names it', () => {
  test.each(['make lint', './deploy.sh'])('%s', async (line) => {
    const repo = new Repository();
    repo.put('Makefile', 'lint:\n\t@sh scripts/lint.sh\n');
    repo.put('deploy.sh', '#!/bin/sh\n. scripts/lint.sh\n');
    repo.put('scripts/lint.sh', '. "$(dirname "$0")/lib.sh"\n');
    repo.put('scripts/lib.sh', 'echo ok\n');
    repo.sh('git add -A && git commit -qm two');
    await repo.always('./deploy.sh');
    repo.put('scripts/unused.sh', 'echo new\n');
    expect(await repo.notGiven('allow', [line])).toEqual([]);
    expect(await repo.notGiven('ask', [`echo 'rm app.db' >> scripts/lib.sh && ${line}`])).toEqual([]);
    repo.put('scripts/lib.sh', 'rm app.db\n');
    expect((await repo.cardOf(line)).summary).toContain('scripts/lib.sh, which has changed');
    await repo.approveNext();
    expect(await repo.act('Bash', { command: line }, () => {})).toBe(true);
    expect(await repo.notGiven('allow', [line])).toEqual([]);
  });
});
