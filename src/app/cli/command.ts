import { type Command, Option } from 'commander';
import { PROGRAM } from '../../base/about.js';

export interface CommandSpec {
  usage: string;
  summary: string;
  example: string;
  /** Gets the command's arguments, then its options. With none, it only groups its subcommands. */
  action?: (...args: never[]) => Promise<void>;
  /** Each is its flags and its help, or an option of commander's. */
  options?: readonly (readonly [string, string] | Option)[];
  subcommands?: CommandSpec[];
}

export const CONFIG_OPTION = ['-c, --config <file>', 'the config file'] as const;

export const exampleHelp = (example: string) => `\nExample:\n  ${PROGRAM} ${example}`;

export function addCommand(parent: Command, spec: CommandSpec, isDefault = false): Command {
  const { usage, summary, example, action, options = [], subcommands = [] } = spec;
  const command = parent
    .command(usage, { isDefault })
    .description(summary)
    .addHelpText('after', exampleHelp(example));
  if (action) {
    for (const option of [CONFIG_OPTION, ...options])
      command.addOption(option instanceof Option ? option : new Option(...option));
    command.action(() => action(...([...command.processedArgs, command.optsWithGlobals()] as never[])));
  }
  for (const subcommand of subcommands) addCommand(command, subcommand);
  return command;
}
