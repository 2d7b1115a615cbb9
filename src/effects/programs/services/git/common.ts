import { exactly } from '../../../shell/arg.js';
import { anyWords } from '../../common.js';
import type { Program } from '../../program.js';

export const changing = (flags: string, rest?: Program): Program => ({
  flags,
  operands: 'text',
  does: 'write',
  ...rest,
});

export const discarding = (what: string): Program => ({
  syntax: 'none',
  operands: 'text',
  does: 'write',
  more: (use) => use.discard(what),
});

/** As `discarding`, but a dry run only reads. That must be said first, where it is no option's value, and not be taken back. */
export const discardingUnlessTried = (what: string): Program =>
  anyWords((use) => {
    const words = use.args.map(exactly);
    const isDryRun =
      /^(?:-n|--dry-run)$/.test(words[0] ?? '') && words.every((word) => word && !word.startsWith('--n'));
    if (isDryRun) use.here('read');
    else use.nested.continueAs(discarding(what), use.args);
  });
