import { STATE_CHANGES } from '../shell/state-changes.js';
import { shellOperand, wrappedBy } from '../shell/wrappers.js';
import { anyWords, changesSystem, INLINE, printsEnvironment } from './common.js';
import type { Programs } from './program.js';
import type { Use } from './use.js';

/** Describes what a wrapper runs. The words before that are the wrapper's own. */
function follow(use: Use): void {
  const { args, around, nested } = use;
  const [wrapped] = wrappedBy([use.name[0], ...args.map(({ value, reach }) => (reach ? undefined : value))]);
  if (wrapped === 'unknown') use.doubt('give the command that it runs in plain, literal words');
  if (!wrapped || wrapped === 'unknown') return;
  if ('script' in wrapped) {
    for (const effect of around.effectsOf(wrapped.script, use.folder, wrapped.shell ?? around.shell))
      around.add(effect);
    return;
  }
  const inner = args.slice(wrapped.at - 1);
  if (STATE_CHANGES.has(inner[0]?.value)) use.doubt(`write "${inner[0]?.value}" as a command by itself`);
  else use.output = nested.run(inner);
}

function runShell(use: Use): void {
  const { at, isLine } = shellOperand([use.name[0], ...use.args.map(({ value }) => value)]);
  const operand = use.args[at - 1];
  if (isLine) follow(use);
  else if (operand?.value === '-n' && use.args.length === 2) use.path('read', use.args[1] ?? { start: '' });
  else use.script(operand?.start.match(/^[-+]/) ? undefined : operand);
}

export const WRAPPERS: Programs = {
  'builtin caffeinate command exec ionice nice noglob nohup setsid stdbuf taskset time timeout':
    anyWords(follow),
  'sudo doas chroot': anyWords((use) => {
    changesSystem(use);
    follow(use);
  }),
  'sh bash dash zsh ash': anyWords(runShell),
  'source .': anyWords((use) => use.script(use.args[0])),
  'eval su watch parallel script ksh mksh fish csh tcsh cmd powershell pwsh wsl busybox flock strace': INLINE,
  env: {
    syntax: 'leading',
    flags: '-0 -i --ignore-environment',
    text: '-u --unset',
    folder: '-C --chdir',
    code: '-S --split-string -P',
    operands: 'text',
    more(use) {
      const at = use.operands.findIndex(({ start }) => !start.includes('='));
      for (const { start, value, splits } of at < 0 ? use.operands : use.operands.slice(0, at)) {
        const [name = ''] = start.split('=');
        if (splits) use.doubt('give its variables literal values');
        use.around.set(name, value?.slice(name.length + 1));
      }
      if (at < 0) printsEnvironment(use);
      else use.output = use.nested.run(use.operands.slice(at));
    },
  },
};
