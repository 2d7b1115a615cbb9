import { PROGRAM } from '../../../base/about.js';
import { HOME_VARIABLE } from '../../../base/state.js';
import type { HookCommand } from '../../../clients/hook-client.js';
import { singleQuoted } from '../../../effects/shell/arg.js';
import type { Launcher } from '../launcher.js';

const LIMIT_SECONDS = 600;

const forPosix = (word: string) => (/^[\w./=:-]+$/.test(word) ? word : singleQuoted(word));
const forPowerShell = (word: string) => `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

/** A line that blocks the call, and says why, even if Node or this program has gone. */
export function hookCommand(client: string, { node, script, config, home }: Launcher): HookCommand {
  const words = [node, script, 'hook', client, '--config', config, '--time-limit', String(LIMIT_SECONDS)];
  const wayOut = `The hook of ${PROGRAM} failed. If the program has moved, run: ${PROGRAM} wrap ${client} --hooks. If it is gone, delete its entries from the hook settings of this client.`;
  // Some clients use the user's own shell, and fish has no braces.
  const posix = [
    ...[...(home ? ['/usr/bin/env', `${HOME_VARIABLE}=${home}`] : []), ...words].map(forPosix),
    `|| /bin/sh -c 'echo "${wayOut}" >&2; exit 2' || exit 2`,
  ].join(' ');
  const powershell = [
    ...(home ? [`$env:${HOME_VARIABLE} = ${forPowerShell(home)}`] : []),
    `try { & ${words.map(forPowerShell).join(' ')}; if ($LASTEXITCODE -eq 0) { exit 0 } } catch {}`,
    `[Console]::Error.WriteLine('${wayOut}')`,
    'exit 2',
  ].join('; ');
  return {
    posix,
    powershell,
    native: process.platform === 'win32' ? powershell : posix,
    seconds: LIMIT_SECONDS,
  };
}

/** What a line of `hookCommand` starts, and on which config. */
export function launcherIn(command: string): Partial<Launcher> {
  const words = (command.match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? []).map((word) =>
    word.replace(/'\\''|''(?!$)|'/g, (quotes) => (quotes.length > 1 ? "'" : '')),
  );
  const at = words.indexOf('hook');
  const config = words.includes('--config') ? words[words.indexOf('--config') + 1] : undefined;
  return words[at - 1]?.endsWith('cli.js')
    ? { node: words[at - 2], script: words[at - 1], config }
    : { config };
}
