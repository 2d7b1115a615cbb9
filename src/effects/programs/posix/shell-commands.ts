import { literal } from '../../shell/arg.js';
import { anyWords, NO_EFFECT, printsEnvironment } from '../common.js';
import type { Programs } from '../program.js';

export const SHELL_COMMANDS: Programs = {
  ': true false echo printf test [ sleep wait break continue return shift jobs type which': NO_EFFECT,
  pwd: {
    flags: '-L -P',
    more(use) {
      use.output = use.folder === undefined ? undefined : literal(use.folder);
    },
  },
  'printenv export': anyWords(printsEnvironment),
  set: anyWords((use) => {
    if (use.args.length === 0) printsEnvironment(use);
    // With -a every later assignment is exported, and with -f patterns stay as they are.
    else if (use.args.some(({ start }) => /^-\w*[af]/.test(start)))
      use.doubt('write it with no "set -a" or "set -f"');
  }),
};
