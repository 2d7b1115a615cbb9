import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { findProgram } from './programs.js';

const debianPostgres = existsSync('/usr/lib/postgresql')
  ? readdirSync('/usr/lib/postgresql').map((version) => `/usr/lib/postgresql/${version}/bin`)
  : [];

/** `npm install --no-save --prefix test/clients` fills it. */
export const CLIENTS_FOLDER = path.join(import.meta.dirname, '../clients/node_modules/.bin');

/** `npm ci --prefix test/servers` fills it. */
export const SERVERS_FOLDER = path.join(import.meta.dirname, '../servers/node_modules');

export const PROGRAMS = {
  Chromium: findProgram(['chromium', 'chromium-browser', 'google-chrome']),
  Firefox: findProgram(['firefox-esr', 'firefox']),
  PostgreSQL: findProgram(['initdb'], debianPostgres),
  PgBouncer: findProgram(['pgbouncer'], ['/usr/sbin']),
  // The tests have it connect from 127.0.0.2, which only Linux has unasked.
  tinyproxy: process.platform === 'linux' ? findProgram(['tinyproxy']) : undefined,
  ntfy: findProgram(['ntfy']),
  openssl: findProgram(['openssl']),
  bash: findProgram(['bash']),
  dash: findProgram(['dash']),
  zsh: findProgram(['zsh']),
  pwsh: findProgram(['pwsh']),
  git: findProgram(['git']),
  make: findProgram(['make']),
  'the pinned set of clients': existsSync(CLIENTS_FOLDER) ? CLIENTS_FOLDER : undefined,
  'the pinned set of servers': existsSync(SERVERS_FOLDER) ? SERVERS_FOLDER : undefined,
  unshare: findProgram(['unshare']),
  ip: findProgram(['ip'], ['/usr/sbin', '/sbin']),
  bubblewrap: findProgram(['bwrap']),
  socat: findProgram(['socat']),
  strace: findProgram(['strace']),
  PowerShell: findProgram(['pwsh']),
  wine: findProgram(['wine']),
  'node.exe': findProgram(['node.exe']),
  // It lends a command a terminal, and its flags differ outside Linux.
  script: process.platform === 'linux' ? findProgram(['script']) : undefined,
};

/** Whether a suite must be skipped for want of a program. It says so, and in CI it fails. */
export function lacks(program) {
  if (PROGRAMS[program]) return false;
  if (process.env.CI === 'true') {
    test(`${program} is installed`, () => {
      throw new Error(`${program} is missing, and under CI=true no suite may be skipped.`);
    });
  } else process.stderr.write(`Skipping tests that need ${program}, which is not installed.\n`);
  return true;
}
