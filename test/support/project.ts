import { execFileSync } from 'node:child_process';

/** Gives the sandbox a small repository, and the config under which `up/shell` works in it. It runs no line. */
export function codingProject(box) {
  const scripts = { test: 'vitest run', release: 'npm test && ./publish.sh --now' };
  box.write('shop/package.json', JSON.stringify({ scripts }));
  box.write('shop/a.txt', 'kept');
  execFileSync('git', ['init', '--quiet', box.path('shop')], { env: box.env });
  return {
    preset: 'coding',
    tools: { 'up/shell': { shell: 'command' } },
    mcpServers: { up: { ...box.scripted(), baseDir: box.path('shop') } },
  };
}
