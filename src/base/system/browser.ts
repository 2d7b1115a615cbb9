import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type Launch, POWERSHELL, startSystemProgram } from './programs.js';

const POWERSHELL_FROM_WSL = `/mnt/c/Windows/System32/${POWERSHELL}`;

/** The address reaches PowerShell as a variable, so it can never be run. */
function byPowerShell(command: string, url: string): Launch {
  return {
    command,
    args: ['-NoProfile', '-NonInteractive', '-Command', 'Start-Process $env:APPROVAL_URL'],
    env: { APPROVAL_URL: url, WSLENV: 'APPROVAL_URL' },
  };
}

function openerFor(url: string): Launch {
  if (process.platform === 'darwin') return { command: '/usr/bin/open', args: [url] };
  if (process.platform === 'win32') return byPowerShell(POWERSHELL, url);
  if (existsSync(POWERSHELL_FROM_WSL)) return byPowerShell(POWERSHELL_FROM_WSL, url);
  return { command: 'xdg-open', args: [url] };
}

export async function openInBrowser(url: URL): Promise<void> {
  // The system's opener would as readily start a program.
  if (!/^https?:$/.test(url.protocol)) throw new Error(`${url.protocol} is not the scheme of a web page`);
  const opener = startSystemProgram(openerFor(url.href));
  // Windows ends PowerShell with this process, which may be about to leave.
  await once(opener, process.platform === 'win32' ? 'close' : 'spawn');
  opener.unref();
}
