import { projectFolderOf } from '../project.js';
import { type Arg, literal } from '../shell/arg.js';
import { lookUp } from '../tables.js';
import { mayHideListed, type Option, readOptions } from './options.js';
import type { Program, Role } from './program.js';
import { type Nested, type Surroundings, Use } from './use.js';

type RunCommand = (args: Arg[], around: Surroundings) => Arg | undefined;

function applyOption(use: Use, { name, kind, value }: Option, program: Program): void {
  if (kind === 'code')
    use.doubt(`its option ${name} can run a program or touch files that are not named; do without it`);
  else if (kind === 'unknown')
    use.other(value ? [literal(name), value] : [literal(name)], !mayHideListed(name, program));
  else if ((kind === 'read' || kind === 'write') && value) use.path(kind, value);
}

function applyOperands(use: Use, program: Program): void {
  const roles: Role[] = [program.operands ?? 'unknown'].flat();
  const roleAt = (index: number) => roles[Math.min(index, roles.length - 1)];
  for (const [index, arg] of use.operands.entries()) {
    const role = roleAt(index);
    if (role === 'read' || role === 'write' || role === 'delete') use.path(role, arg);
    else if (role === 'list' || role === 'touch')
      use.path(role === 'list' ? 'read' : 'write', arg, arg.reach, { sparesText: true });
    else if (role === 'unknown') use.other([arg]);
  }
  // On macOS options end at the first operand, so a later option's value is a file.
  const late = use.invocation.options.filter(
    ({ kind, position }) => kind === 'text' && position > 0 && roles.includes('read'),
  );
  use.mention([
    ...use.operands.filter((_, index) => roleAt(index) === 'mention'),
    ...late.flatMap(({ value }) => value ?? []),
  ]);
}

/** A name that is remembered must also say in which folder it is looked up, unless that is in the project. */
function folderWords(use: Use): string[] {
  const { folder, around } = use;
  const isOwn = folder === around.folder || projectFolderOf(around.scene.project, folder);
  const [option] = use.invocation.options.filter(({ kind }) => kind === 'folder');
  return option && !isOwn ? [option.name, folder ?? ''] : [];
}

/** Says what a command does by its program's entry, and gives its output. */
export function describeBy(
  program: Program,
  name: string[],
  args: Arg[],
  around: Surroundings,
  run: RunCommand,
): Arg | undefined {
  around.scene.spend(50 + args.length * 20);
  const invocation = readOptions(args, program);
  const nested: Nested = {
    run: (inner, changes) => run(inner, { ...around, folder: use.folder, ...changes }),
    continueAs: (next, rest, words = []) => {
      use.output = describeBy(
        next,
        [...name, ...folderWords(use), ...words],
        rest,
        { ...around, folder: use.folder },
        run,
      );
    },
  };
  const use: Use = new Use(name, args, invocation, around, nested);
  if (invocation.unsure)
    use.doubt('a word of it that is not literal may be an option; give it literal words');
  for (const { kind, value } of invocation.options)
    if (kind === 'folder' && value) use.folder = value.reach ? undefined : use.locate(value);
  for (const option of invocation.options) applyOption(use, option, program);

  const [first, ...rest] = invocation.operands;
  const command = program.commands && lookUp(program.commands, first?.value ?? '');
  if (command) {
    nested.continueAs(command, rest, [first?.value ?? '']);
    return use.output;
  }
  if (!program.commands) applyOperands(use, program);
  else if (!program.more && !(use.has('--version --help') && !first))
    use.other(first ? [first] : [], first !== undefined);
  if (program.does) use.here(program.does);
  program.more?.(use);
  return use.output;
}
