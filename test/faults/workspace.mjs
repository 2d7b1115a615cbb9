import { existsSync, mkdtempSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { launch, outcomeOf } from '../support/processes.mjs';
import { baseConfig } from './config.mjs';
import { CLI, inTime } from './support.mjs';

/** The folder that all proxies and commands of one campaign share. */
export class Workspace {
  folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'approval-campaign-')));
  state = path.join(this.folder, 'state');
  configFile = path.join(this.folder, 'proxy.config.json');
  runFile = path.join(this.folder, 'upstream.log');

  constructor(inboxPort) {
    this.inboxPort = inboxPort;
    this.config = baseConfig(this);
    this.save(JSON.stringify(this.config));
  }

  save(content) {
    writeFileSync(`${this.configFile}.new`, content);
    renameSync(`${this.configFile}.new`, this.configFile);
  }

  /** Starts the built program. */
  spawn(args) {
    const env = {
      PATH: process.env.PATH,
      HOME: this.folder,
      MCP_APPROVAL_PROXY_HOME: this.state,
      MCP_APPROVAL_PROXY_CONFIG: this.configFile,
    };
    return launch(process.execPath, [CLI, ...args], { env, cwd: this.folder });
  }

  cli(...args) {
    return inTime(`the command "${args.join(' ')}" to end`, outcomeOf(this.spawn(args)));
  }

  /** What the upstreams wrote down themselves. */
  upstreamEvents(event) {
    const entries = existsSync(this.runFile) ? parseLines(readFileSync(this.runFile, 'utf8')) : [];
    return entries.filter((entry) => entry.event === event);
  }
}

export function parseLines(lines) {
  return lines
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}
