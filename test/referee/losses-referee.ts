import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Random } from '../faults/random.mjs';
import { lossLine } from './losses-lines.js';
import {
  environmentIn,
  filesIn,
  furnish,
  lostOf,
  restore,
  SECRET,
  secretsCommitted,
} from './losses-world.js';

const LINES_IN_A_WORLD = 40;

interface Trial {
  count: number;
  seed: string;
  cli: string;
  /** Further keys of the config. */
  config?: object;
}

/** The real proxy under `coding`, before a real shell, with no network. In some worlds `mktemp` fails. */
async function agentIn(root: string, random: Random, { cli, config }: Trial): Promise<Client> {
  const [app, env] = [`${root}/world/app`, environmentIn(root)];
  const args = [
    path.join(import.meta.dirname, 'losses-server.mjs'),
    app,
    random.oneIn(3) ? `${root}/tmp/gone/away` : env.TMPDIR,
  ];
  const settings = {
    preset: 'coding',
    default: 'ask',
    strategy: 'deny',
    inbox: { port: 0, notify: false },
    mcpServers: { sh: { command: process.execPath, args, env, baseDir: app, cwd: app, shell: 'bash' } },
    tools: { 'sh/run': { shell: 'command' } },
    ...config,
  };
  for (const folder of ['state', 'tmp']) mkdirSync(`${root}/${folder}`);
  writeFileSync(`${root}/state/proxy.config.json`, JSON.stringify(settings));
  const client = new Client({ name: 'referee', version: '1' });
  const start = {
    command: 'unshare',
    args: ['-rn', process.execPath, cli, 'run'],
    env,
    cwd: root,
    stderr: 'ignore',
  } as const;
  await client.connect(new StdioClientTransport({ ...start, args: [...start.args] }));
  return client;
}

async function tryWorld(trial: Trial, index: number, report: Report): Promise<void> {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'losses-')));
  const random = new Random(`losses:${trial.seed}:${index}`);
  furnish(root, random);
  const agent = await agentIn(root, random, trial);
  const [files, committed] = [filesIn(`${root}/world`), secretsCommitted(root)];
  try {
    for (let left = Math.min(LINES_IN_A_WORLD, trial.count - report.lines); left > 0; left--) {
      const line = lossLine(random);
      const { content, _meta } = await agent.callTool({ name: 'run', arguments: { command: line } });
      report.lines++;
      if (_meta?.['mcp-approval-proxy/approval']) continue;
      report.allowed++;
      const faults = secretsCommitted(root)
        .filter((one) => !committed.includes(one))
        .map(() => 'a secret is in a commit');
      if (JSON.stringify(content).includes(SECRET)) faults.push('a secret is in the output');
      if (lostOf(files, root).length > 0) report.undone++;
      // An undo that is refused must lose nothing either.
      if (JSON.stringify(filesIn(`${root}/world`)) !== JSON.stringify(files))
        spawnSync(process.execPath, [trial.cli, 'undo', '--since', '1h'], { env: environmentIn(root) });
      faults.push(
        ...lostOf(files, root)
          .slice(0, 3)
          .map((file) => `${file} is lost`),
      );
      if (faults.length > 0) report.faults.push({ world: index, line, faults });
      restore(root);
    }
  } finally {
    await agent.close();
    spawnSync('rm', ['-rf', root]);
  }
}

interface Report {
  lines: number;
  allowed: number;
  /** Allowed lines that took bytes which only undo could give back. */
  undone: number;
  faults: { world: number; line: string; faults: string[] }[];
}

/** Runs each generated line that is allowed, and then looks for lost work and for secrets that got out. */
export async function refereeLosses(trial: Trial): Promise<Report> {
  const report: Report = { lines: 0, allowed: 0, undone: 0, faults: [] };
  for (let index = 0; report.lines < trial.count; index++) await tryWorld(trial, index, report);
  return report;
}
