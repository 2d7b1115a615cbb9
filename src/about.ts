import manifest from '../package.json' with { type: 'json' };

export const PROGRAM = 'mcp-approval-proxy';
export const VERSION: string = manifest.version;
export const IMPLEMENTATION = { name: PROGRAM, version: VERSION };
