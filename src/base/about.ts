import { fileURLToPath } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };

export const PROGRAM = 'mcp-approval-proxy';
export const VERSION: string = manifest.version;
export const IMPLEMENTATION = { name: PROGRAM, version: VERSION };
/** The built command, beside which the rest of the build lies. */
export const SCRIPT = fileURLToPath(new URL('cli.js', import.meta.url));
/** The script that holds the whole program. */
export const BUNDLE = fileURLToPath(new URL('program.cjs', import.meta.url));
