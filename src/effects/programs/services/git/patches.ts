import type { Program, Programs } from '../../program.js';
import { SHOWING, showsChanges } from './history.js';
import { NOT_IGNORED, onPathspecs } from './paths.js';
import { looksAtChanges } from './secrets.js';

const PATCHING: Program = {
  flags: `-3 -R -q -s -v --3way --reverse --check --stat --numstat --summary --cached --index --reject --verbose --quiet --recount
    --ignore-whitespace --apply --signoff --continue --abort --skip`,
  text: '-p -C --whitespace --exclude --include --directory',
  code: '--unsafe-paths',
  operands: 'read',
  more(use) {
    if (use.has('--check --stat --numstat --summary') && !use.has('--apply')) use.here('read');
    else use.add({ kind: 'write', doubt: 'the patch decides which files change; edit them by name' });
  },
};

/** The commands that take changes in from a file, or give them out as one. */
export const PATCHES: Programs = {
  'apply am': PATCHING,
  archive: {
    flags: '-v -#',
    text: '--format --prefix',
    read: '--add-file',
    write: '-o --output',
    code: '--remote --exec',
    operands: 'text',
    more(use) {
      onPathspecs(use, 'read', use.operands.slice(1), NOT_IGNORED);
      looksAtChanges(use);
    },
  },
  'format-patch': {
    ...SHOWING,
    flags: `${SHOWING.flags} -n --stdout --cover-letter --signoff`,
    text: undefined,
    write: '-o --output-directory --output',
    more(use) {
      showsChanges(use);
      if (!use.has('--stdout')) use.here('write');
    },
  },
};
