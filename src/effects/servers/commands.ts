import type { KnownServer } from './description.js';

export const COMMANDS: KnownServer = {
  tools: { run_command: { shell: 'command', cwd: 'workdir', free: 'stdin' } },
};
