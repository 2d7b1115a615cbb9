import type { Shell } from '../../call/site.js';
import { parsePosix } from './posix.js';
import type { ParsedLine } from './syntax.js';
import { parseWindows } from './windows.js';

const MAX_LINE_LENGTH = 256 * 1024;

/** The grammar of `sh` is the one that bash, dash and zsh share. Git brings bash to Windows. */
const USUAL_SHELLS: Shell[] = process.platform === 'win32' ? ['powershell', 'cmd', 'sh'] : ['sh'];

/** The shells that may run a server's lines. */
export function shellsOf(named: Shell | undefined): Shell[] {
  return named ? [named] : USUAL_SHELLS;
}

export const adviceOn = (fault: string) =>
  `it has ${fault}, which is outside the plain shell syntax that is read; write it more simply`;

export function parseLine(line: string, shell: Shell): ParsedLine {
  if (line.length > MAX_LINE_LENGTH) return { script: [], commands: [], fault: 'more than 256 KiB' };
  return shell === 'powershell' || shell === 'cmd'
    ? parseWindows(line, shell)
    : parsePosix(line, shell !== 'sh');
}
