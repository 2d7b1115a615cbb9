import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };

export const PROGRAM = 'mcp-approval-proxy';
export const VERSION: string = manifest.version;
export const IMPLEMENTATION = { name: PROGRAM, version: VERSION };
/** The built command, beside which every chunk of the bundle lies. */
export const SCRIPT = fileURLToPath(new URL('cli.js', import.meta.url));
