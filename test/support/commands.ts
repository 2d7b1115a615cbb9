import { COMMANDS } from '../../src/app/cli/commands/index.js';
import { HOOK, RUN } from '../../src/app/cli/program.js';

function withSubcommands(spec, parents = []) {
  const words = [...parents, spec.usage.split(' ')[0]];
  return [{ ...spec, words }, ...(spec.subcommands ?? []).flatMap((sub) => withSubcommands(sub, words))];
}

/** Each with the `words` that name it on the command line. */
export const EVERY_COMMAND = [RUN, HOOK, ...Object.values(COMMANDS).flat()].flatMap((spec) =>
  withSubcommands(spec),
);
