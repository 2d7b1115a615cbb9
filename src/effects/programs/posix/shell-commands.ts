import { literal } from '../../shell/arg.js';
import type { Program, Programs } from '../program.js';
import type { Use } from '../use.js';

const NO_EFFECT: Program = { syntax: 'none', operands: 'text' };

/** The presets ask about `printenv`, so every way to print the environment goes by that name. */
export function printEnvironment(use: Use): void {
  use.add({ kind: 'read', command: ['printenv'], what: 'the environment' });
}

export const SHELL_COMMANDS: Programs = {
  ': true false echo printf test [ sleep wait break continue return shift jobs type which': NO_EFFECT,
  pwd: {
    flags: '-L -P',
    more(use) {
      use.output = use.folder === undefined ? undefined : literal(use.folder);
    },
  },
  'printenv export': { ...NO_EFFECT, more: printEnvironment },
  set: {
    ...NO_EFFECT,
    more(use) {
      if (use.args.length === 0) printEnvironment(use);
      // With -a every later assignment is exported, and with -f patterns stay as they are.
      else if (use.args.some(({ start }) => /^-\w*[af]/.test(start)))
        use.doubt('write it with no "set -a" or "set -f"');
    },
  },
};
