import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { baseConfig } from './config.mjs';
import { CLI, inTime } from './support.mjs';

/** The folder that all proxies and commands of one campaign share. */
export class Workspace {
  folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'approval-campaign-')));
  state = path.join(this.folder, 'state');
  configFile = path.join(this.folder, 'proxy.config.json');
  runFile = path.join(this.folder, 'upstream.log');
  #children = new Set();

  constructor(inboxPort) {
    this.inboxPort = inboxPort;
    this.config = baseConfig(this);
    this.save(JSON.stringify(this.config));
    process.on('exit', () => {
      for (const child of this.#children) child.kill('SIGKILL');
    });
  }

  save(content) {
    writeFileSync(`${this.configFile}.new`, content);
    renameSync(`${this.configFile}.new`, this.configFile);
  }

  /** Starts the built program. `log` gathers its stderr. */
  spawn(args) {
    const env = {
      PATH: process.env.PATH,
      HOME: this.folder,
      MCP_APPROVAL_PROXY_HOME: this.state,
      MCP_APPROVAL_PROXY_CONFIG: this.configFile,
    };
    const child = spawn(process.execPath, [CLI, ...args], { env, cwd: this.folder });
    this.#children.add(child.on('exit', () => this.#children.delete(child)));
    child.stdin.on('error', () => {});
    child.stderr.on('data', (chunk) => {
      child.log += chunk;
    });
    return Object.assign(child, { log: '', closed: once(child, 'close') });
  }

  async cli(...args) {
    const child = this.spawn(args);
    child.stdin.end();
    const ended = Promise.all([text(child.stdout), child.closed]);
    const [stdout, [code]] = await inTime(`the command "${args.join(' ')}" to end`, ended);
    return { code, stdout, stderr: child.log };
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
