import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { launch } from '../support/processes.mjs';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const FIXTURE = fileURLToPath(new URL('fixture/server.mjs', import.meta.url));
const START_MS = 30_000;

const CONFIG = {
  mcpServers: { fixture: { command: process.execPath, args: [FIXTURE] } },
  default: 'allow',
  pins: 'off',
  inbox: { port: 0, notify: false },
};

function announcedUrl(proxy) {
  return new Promise((resolve, reject) => {
    const fail = (what) => reject(new Error(`The proxy ${what}.\n${proxy.log}`));
    setTimeout(() => fail('did not start in time'), START_MS).unref();
    proxy.closed.then(([code, signal]) => fail(`ended with ${code ?? signal} before it served`));
    proxy.stderr.on('data', () => {
      const url = /Serving MCP at (http:\S+?\/mcp)/.exec(proxy.log)?.[1];
      if (url) resolve(url);
    });
  });
}

/** Starts the built proxy in front of the fixture, with all of its state in `folder`. */
export async function startProxy(folder) {
  if (!existsSync(CLI)) throw new Error('The proxy is not built. Run "npm run build" first.');
  const config = path.join(folder, 'proxy.config.json');
  mkdirSync(folder, { recursive: true });
  writeFileSync(config, JSON.stringify(CONFIG));
  const proxy = launch(process.execPath, [CLI, 'run', '--http', '127.0.0.1:0', '--config', config], {
    cwd: folder,
    env: { ...process.env, MCP_APPROVAL_PROXY_HOME: path.join(folder, 'home') },
  });
  return Object.assign(proxy, { url: await announcedUrl(proxy) });
}
