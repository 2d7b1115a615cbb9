import type { Programs } from '../program.js';
import { FILES } from './files.js';
import { SHELL_COMMANDS } from './shell-commands.js';

/** PowerShell and cmd have other commands under many of these names. */
export const POSIX: Programs[] = [SHELL_COMMANDS, FILES];
export const WINDOWS: Programs[] = [];
/** Those that are the same in every shell. */
export const PORTABLE: Programs[] = [];
