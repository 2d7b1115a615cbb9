import { literal } from '../../shell/arg.js';
import type { Programs } from '../program.js';

export const FILES: Programs = {
  cat: {
    flags:
      '-A -b -e -E -n -s -t -T -u -v --number --number-nonblank --show-all --show-ends --show-tabs --squeeze-blank',
    operands: 'read',
    more(use) {
      if (use.args.length === 0) use.output = use.around.input;
    },
  },
  ls: {
    flags: '-1 -a -A -d -F -G -h -i -l -n -p -r -R -s -S -t --all --color --group-directories-first',
    operands: 'read',
    more(use) {
      if (use.operands.length === 0) use.path('read', literal('.'));
    },
  },
  mkdir: { flags: '-p -v --parents --verbose', text: '-m --mode', operands: 'write' },
  rm: {
    flags: '-d -f -i -I -r -R -v --dir --force --recursive --verbose',
    operands: 'text',
    more(use) {
      const isRecursive = use.has('-r -R --recursive');
      for (const arg of use.operands) use.path('delete', isRecursive ? { reach: {}, ...arg } : arg);
    },
  },
};
