import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { findProgram } from '../support/programs.js';

const [LINE, RECORD, WORD] = ['\x1d', '\x1e', '\x1f'];
const STUBS = { good: 0, fine: 0, bad: 0, no: 1 };
const REAL_PROGRAMS = ['sh', 'bash', 'zsh', 'env', 'timeout', 'xargs', 'find', 'dirname'];
/** A shell that evaluates one of these, as arithmetic or as a pattern, runs `bad`. */
const TRAPS = { V: 'path[$(bad)]', G: '*(e:bad:)' };

// A background job inherits descriptor 9, so the substitution waits for it.
const POSIX_DRIVER = `
shopt -s nullglob dotglob
while IFS= read -r -d '' line; do
  printf '${LINE}' >>../log
  : "$(timeout -s KILL 2 "$1" -c -- "$line" 9>&1 >/dev/null 2>&1 </dev/null)"
  files=(*)
  if [[ \${files[*]} != a || -s a ]]; then
    printf 'wrote${WORD}%s${RECORD}' "\${files[*]}" >>../log
    find . -mindepth 1 -delete; : >a
  fi
done <../lines`;

const POWERSHELL_DRIVER = `
$V = $env:V
foreach ($line in [IO.File]::ReadAllText('../lines').Split([char]0) | Select-Object -SkipLast 1) {
  [IO.File]::AppendAllText('../log', [char]0x1d)
  try { & ([scriptblock]::Create($line)) *>$null } catch {}
  $files = @(Get-ChildItem -Force | Where-Object { $_.Name -ne 'a' -or $_.Length })
  if ($files) {
    [IO.File]::AppendAllText('../log', "wrote$([char]0x1f)$($files.Name)$([char]0x1e)")
    $files | Remove-Item -Force -Recurse; [IO.File]::WriteAllText('a', '')
  }
}
exit 0`;

function scratchMachine() {
  const root = mkdtempSync(path.join(tmpdir(), 'referee-'));
  for (const folder of ['bin', 'work']) mkdirSync(`${root}/${folder}`);
  for (const [name, status] of Object.entries(STUBS)) {
    const script = `#!/bin/sh\nIFS='${WORD}'; set -- ${name} "$@"; printf '%s${RECORD}' "$*" >>'${root}/log'; exit ${status}\n`;
    writeFileSync(`${root}/bin/${name}`, script, { mode: 0o755 });
  }
  for (const name of REAL_PROGRAMS) {
    const file = findProgram([name]);
    if (file) symlinkSync(file, `${root}/bin/${name}`);
  }
  writeFileSync(`${root}/work/a`, '');
  writeFileSync(`${root}/log`, '');
  return root;
}

/** Runs each line in a real shell, and gives for each the words of every stub that ran. A changed file is `wrote`. */
export async function runLines(shell: string, lines: string[]): Promise<string[][][]> {
  const root = scratchMachine();
  try {
    writeFileSync(`${root}/lines`, lines.map((line) => `${line}\0`).join(''));
    const program = findProgram([shell]);
    const [driver, ...args] =
      shell === 'pwsh'
        ? [program, '-NoProfile', '-NonInteractive', '-Command', POWERSHELL_DRIVER]
        : [findProgram(['bash']), '-c', POSIX_DRIVER, 'driver', program];
    const env = {
      ...TRAPS,
      PATH: `${root}/bin`,
      HOME: shell === 'pwsh' ? `${root}/home` : `${root}/work`,
      LANG: 'C.UTF-8',
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
    };
    const running = promisify(execFile)(driver, args, { cwd: `${root}/work`, env });
    running.child.stdin.end();
    await running;
    const logs = readFileSync(`${root}/log`, 'utf8').split(LINE).slice(1);
    if (logs.length !== lines.length) throw new Error(`${shell} ran ${logs.length} of ${lines.length} lines`);
    return logs.map((log) =>
      log
        .split(RECORD)
        .slice(0, -1)
        .map((record) => record.split(WORD)),
    );
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
