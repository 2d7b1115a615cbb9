import type { Programs } from '../program.js';
import { WINDOWS_COMMANDS } from '../windows.js';
import { ARCHIVES } from './archives.js';
import { withHelp } from './common.js';
import { COPIES } from './copies.js';
import { FILES } from './files.js';
import { FD, FINDERS } from './find.js';
import { INTERPRETERS } from './interpreters.js';
import { MACHINE } from './machine.js';
import { NETWORK } from './network.js';
import { QUERIES } from './queries.js';
import { GREP, RIPGREP } from './search.js';
import { SED_AND_AWK } from './sed-awk.js';
import { SHELL_COMMANDS } from './shell-commands.js';
import { TEXT } from './text.js';

/** PowerShell and cmd have other commands under many of these names. */
export const POSIX: Programs[] = [
  SHELL_COMMANDS,
  FILES,
  COPIES,
  TEXT,
  GREP,
  SED_AND_AWK,
  FINDERS,
  ARCHIVES,
  MACHINE,
].map(withHelp);
export const WINDOWS: Programs[] = [WINDOWS_COMMANDS];
/** Those that are the same in every shell. */
export const PORTABLE: Programs[] = [RIPGREP, FD, QUERIES, NETWORK, INTERPRETERS].map(withHelp);
