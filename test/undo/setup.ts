import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { connect, statusOf, textOf } from '../support/client.js';
import { ROOT, Sandbox } from '../support/sandbox.js';

/** Every path under the folder, with its mode and its bytes or its link's end. */
export function treeOf(folder) {
  const entries = readdirSync(folder).map((name) => {
    const file = path.join(folder, name);
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return [name, `-> ${readlinkSync(file)}`];
    return [
      name,
      [stats.mode.toString(8), stats.isDirectory() ? treeOf(file) : readFileSync(file, 'latin1')],
    ];
  });
  return Object.fromEntries(entries);
}

/** The real filesystem server and a real shell, both on the folder `files`. */
export function withServers(box = new Sandbox(), config = {}) {
  const args = [`${ROOT}/test/fixtures/shell-server.mjs`, box.path('files')];
  return box.configure({
    mcpServers: { fs: box.filesystem(), sh: { command: process.execPath, args, cwd: box.path('files') } },
    tools: { 'sh/run': { shell: 'command' } },
    default: 'allow',
    ...config,
  });
}

export async function agentIn(box, options = {}) {
  const client = await connect(box, options);
  const run = async (tool, args) => {
    const result = await client.call(tool, args);
    expect(statusOf(result), textOf(result)).toBe('ran');
  };
  return {
    client,
    sh: (command) => run('sh__run', { command }),
    write: (name, content) => run('fs__write_file', { path: box.path('files', name), content }),
  };
}
