import { literal } from '../shell/arg.js';
import { asksAboutCommand, wordsToCommand } from './command-words.js';
import { anyWords } from './common.js';

/** A team's own program. What is remembered of it runs up to its command, or else is all of it. */
export const UNKNOWN_PROGRAM = anyWords((use) => {
  const [name = ''] = use.name;
  const isScript = /[\\/]/.test(name);
  const words = use.args.map(({ value }) => value ?? '?');
  const isHelp = asksAboutCommand(words);
  const named = isHelp ? 0 : (wordsToCommand(words) ?? (isScript ? 0 : words.length));
  const runsFile = isScript ? use.locate(literal(name)) : undefined;
  use.other(use.args, named > 0 || isScript || isHelp, named, { runsFile });
  use.unknownCode(isScript ? name : undefined);
});
