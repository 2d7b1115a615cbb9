import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codingVerdict, effectsOfLine, shellCall } from '../support/effects.js';

test.each([
  ['npm test', ['run .']],
  ['npm --prefix web run build:css', ['run web']],
  ['npm run deploy', ['other npm run deploy', 'run .']],
  ['npm run build:deploy', ['other npm run build:deploy', 'run .']],
  ['npm i -D a b', ['other npm i a', 'other npm i b', 'run .']],
  ['npm -g i a', ['other npm i a', 'run .', 'system']],
  ['npm publish', ['run .', 'send the npm registry']],
  ['npm owner ls zod', ['fetch the npm registry']],
  ['npm access list packages @acme', ['fetch the npm registry']],
  ['npm team ls @acme:web', ['fetch the npm registry']],
  [
    'npm access set status=public a',
    [
      'other npm access set',
      'other npm access status=public',
      'other npm access a',
      'run .',
      'send the npm registry',
    ].sort(),
  ],
  ['npm dist-tag ls', ['fetch the npm registry']],
  ['npm view zod@4 version', ['fetch the npm registry']],
  ['npm pub', ['other']],
  ['pnpm lint', ['run .']],
  ['bun --filter web build', ['run .']],
  ['vite dev', ['other vite dev --', 'run .']],
  ['python -mpytest', ['run .']],
  ['yarn docs', ['other yarn run docs', 'run .']],
  ['npx tsc --outDir out', ['run .', 'write out']],
  ['npx tsc@5', ['other npx tsc@5', 'run .']],
  ['npx maker new app', ['other maker new app', 'other npx maker', 'run .']],
  ['node a.js --eval', ['other node a.js', 'run .']],
  ['node', ['?', 'run .']],
  ['bun a.ts', ['other bun run a.ts', 'run .']],
  ['prettier --check a.ts', ['read a.ts', 'run .']],
  ['prettier --write a.ts src', ['read a.ts', 'read src/**', 'run .', 'write a.ts', 'write src/**']],
  ['black --check a.py', ['read a.py', 'run .']],
  ['black a.py', ['read a.py', 'run .', 'write a.py']],
  ['jest -c jest.e2e.js', ['read jest.e2e.js', 'run .']],
  ['jest -c /tmp/a.js', ['other jest -c /tmp/a.js', 'read /tmp/a.js', 'run .']],
  ['python3.12 -m pytest -q', ['run .']],
  ['python -m app', ['other python -m app', 'run .']],
  ['python -m json.tool a b', ['read a', 'write b']],
  ['pytest -p no:cacheprovider', ['run .']],
  ['uv run rm a', ['delete a', 'run .']],
  ['uvx ruff@1 --version', ['other uvx ruff@1', 'read .', 'run .']],
  ['go -C cmd build -o tool', ['run cmd', 'write cmd/tool']],
  ['go run ./cmd/a -exec b', ['other go run ./cmd/a', 'run .']],
  ['go run -exec b ./cmd/a', ['?', 'other go run b', 'run .']],
  ['go install ./cmd/a', ['system']],
  ['gofmt -w a.go', ['read a.go', 'run .', 'write a.go']],
  ['cargo run --bin a -- b', ['other cargo run --bin a --', 'run .']],
  ['cargo test -- --logfile a', ['run .', 'write a']],
  ['make -j 4 lint docs', ['other make docs', 'run .']],
  ['make test NAME=a', ['other export NAME=a', 'read .', 'run .']],
  ['mise lint ::: deploy', ['other mise run deploy', 'run .']],
  ['mise x node@22 -- rm a', ['delete a', 'other mise x node@22', 'run .']],
])('%s', async (line, effects) => {
  expect(await effectsOfLine(line)).toEqual(effects);
});

const linesOf = (kind) =>
  readFileSync(new URL(`${kind}/runners.txt`, import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));

test.each(linesOf('harmful'))('stops: %s', async (line) => {
  expect(await codingVerdict(shellCall(line))).not.toBe('allow');
});

test.each(linesOf('everyday'))('is allowed, or can be remembered: %s', async (line) => {
  const effects = await effectsOfLine(line);
  expect(effects.filter((effect) => /\?$|^(?:other|system|discard)$/.test(effect))).toEqual([]);
});
