import { anyPaths, anyWords, changesSystem, looks, printsEnvironment } from '../common.js';
import type { Programs } from '../program.js';
import type { Use } from '../use.js';
import { textOf } from './common.js';

const asksForHelp = ({ args }: Use) => args.length === 1 && /^--(?:help|version)$/.test(args[0]?.value ?? '');

/** With only `--help` or `--version` it does nothing more. */
const unlessHelp = (more: (use: Use) => void) =>
  anyPaths((use) => {
    if (!asksForHelp(use)) more(use);
  });

const runsScript = (use: Use) => use.script(use.args[0]?.start.startsWith('-') ? undefined : use.args[0]);

const TMUX_LISTS = /^(?:ls|list-(?:sessions|windows|panes|clients)|has-session|-V)$/;

function tmux(use: Use): void {
  const [command = '', ...rest] = use.args.map(textOf);
  // A semicolon starts another command, and a format can run a program or print a variable.
  const isPlain = rest.every(
    (word) =>
      word !== undefined && !/[;#]/.test(word.replace(/#\{(?:session|window|pane)_[a-z_]+\}|#[SIWP]/g, '')),
  );
  const onlyPrints =
    /^-pt?$/.test(rest[0] ?? '') && !rest.slice(1).some((word) => /^-(?!t$)/.test(word ?? ''));
  if (isPlain && (command === 'display-message' ? onlyPrints : TMUX_LISTS.test(command))) looks(use);
  // A pane is the same from any folder.
  else if (isPlain && command === 'capture-pane')
    use.other(use.args.slice(0, 1), true, 1, { folder: undefined });
  else if (isPlain && command.startsWith('kill-')) changesSystem(use);
  else use.inlineCode();
}

/** Programs that run text, or whatever a person types into them, and those that hand out secrets. */
export const INTERPRETERS: Programs = {
  'perl ruby php lua luajit Rscript osascript expect': unlessHelp(runsScript),
  // It has no --version, and then runs its input.
  tclsh: anyPaths(runsScript),
  [`duckdb mongo mongosh redis-cli irb R dc m4 gdb lldb ed ex vi vim nvim view nano emacs screen
    zellij entr watchexec hyperfine ltrace dtrace nsenter unshare setpriv runuser sg chrt xvfb-run sandbox-exec
    claude codex gemini aider opencode`]: unlessHelp((use) => use.inlineCode()),
  tmux: anyWords(tmux),
  'open xdg-open': unlessHelp((use) => use.doubt('what it opens may run or send anything')),
  'patch split csplit cpio pax 7z ditto rename envsubst': unlessHelp((use) =>
    use.doubt('the files or variables that it touches are not named in the line'),
  ),
  'security secret-tool pass gopass op bw vault sops gpg age ssh-add ssh-keygen keyctl pbpaste xclip xsel wl-paste history':
    unlessHelp((use) => {
      printsEnvironment(use);
      use.other([], false);
    }),
  openssl: unlessHelp((use) => {
    const line = use.args.map((arg) => textOf(arg) ?? '?').join(' ');
    if (!/^(?:version|rand(?: -hex| -base64)? \d+)$/.test(line))
      use.doubt('it can read keys, connect, and load code');
  }),
  'less more bat batcat': {
    flags: '-F -n -N -p -R -S -X --plain',
    code: '-o -O -k --pager',
    operands: 'read',
    more(use) {
      if (use.operands.some(({ start }) => start.startsWith('+'))) use.inlineCode();
    },
  },
  man: {
    code: '-C -H -l -M -P --html --pager',
    operands: 'text',
    more(use) {
      if (use.operands.some((arg) => !/^[\w-]+$/.test(textOf(arg) ?? '')))
        use.doubt('name a page, not a file');
    },
  },
};
