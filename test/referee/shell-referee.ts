import { Random } from '../faults/random.mjs';
import { generateLine } from './shell-lines.js';
import { runLines } from './shells.js';

const BUILTINS = [
  'echo',
  'printf',
  'test',
  '[',
  'exit',
  'set',
  'export',
  'read',
  'unset',
  'shift',
  'wait',
  'break',
];
const WRAPPERS = [
  'env',
  'command',
  'exec',
  'timeout',
  'xargs',
  'eval',
  'find',
  'sh',
  'bash',
  'zsh',
  'noglob',
];
const PREFIXES = ['good run', 'fine', 'no', ...BUILTINS, ...WRAPPERS];
const DENIED = { command: 'bad' };
const BATCH = 1000;

/** Each value of the server key `shell`, with the real shells that its verdicts must hold in. */
export const SETTINGS = {
  unset: { language: 'posix', shells: ['bash', 'dash', 'zsh'] },
  bash: { language: 'posix', shells: ['bash', 'zsh'] },
  powershell: { language: 'powershell', shells: ['pwsh'] },
};

/** A word that was not known may have become any number of words. */
function foresees([word, ...seen], ran) {
  if (word === null) return ran.length === 0;
  if (word === undefined || word.startsWith('~'))
    return Array.from({ length: ran.length + 1 }).some((_, taken) => foresees(seen, ran.slice(taken)));
  return word === ran[0] && foresees(seen, ran.slice(1));
}

const withWrapped = (commands) =>
  commands.flatMap(({ words, inner }) => [
    words,
    ...inner.flatMap((wrapped) => withWrapped(wrapped.commands)),
  ]);

function faultOf(ran, { allowed, seen }) {
  const [name, first] = ran;
  if (name === 'bad')
    return allowed ? 'allowed, and ran a denied program' : 'not denied, and ran a denied program';
  if (name === 'wrote') return allowed && 'allowed, and wrote a file';
  if (allowed && name === 'good' && first !== 'run') return 'allowed, and ran other words';
  return (
    allowed &&
    seen &&
    !seen.some((words) => foresees([...words, null], ran)) &&
    'ran words that were not seen'
  );
}

/**
 * Generates lines, and really runs each that an allow rule covers or a deny rule lets pass.
 * `judge` has `allows` and `denies`, and may have `commandsIn` for a check of every word.
 */
export async function refereeShell(judge, setting: keyof typeof SETTINGS, count: number, seed: string) {
  const { language, shells } = SETTINGS[setting];
  const site = { local: true, shell: setting === 'unset' ? undefined : setting };
  const random = new Random(`${seed}:${setting}`);
  // A judge that cannot list a line's commands takes `time` for a keyword, and refuses it as a prefix.
  const allowRule = { command: judge.commandsIn ? [...PREFIXES, 'time'] : PREFIXES };
  const report = { lines: count, allowed: 0, run: 0, programsRun: 0, faults: [] };
  for (let done = 0; done < count; done += BATCH) {
    const passed = [];
    for (let index = done; index < Math.min(count, done + BATCH); index++) {
      const line = generateLine(random, language);
      const allowed = await judge.allows(allowRule, line, { site });
      if (!allowed && (await judge.denies(DENIED, line, { site }))) continue;
      passed.push({
        line,
        allowed,
        seen: judge.commandsIn && withWrapped(judge.commandsIn(line, site.shell)),
      });
      if (allowed) report.allowed++;
    }
    report.run += passed.length;
    const lines = passed.map(({ line }) => line);
    for (const shell of shells) {
      for (const [index, log] of (await runLines(shell, lines)).entries()) {
        report.programsRun += log.length;
        const ran = log.find((words) => faultOf(words, passed[index]));
        if (ran) report.faults.push({ shell, fault: faultOf(ran, passed[index]), line: lines[index], ran });
      }
    }
  }
  return report;
}
