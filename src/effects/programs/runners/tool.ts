import { literal } from '../../shell/arg.js';
import { lookUp, namesIn } from '../../tables.js';
import { anyWords } from '../common.js';
import { readOptions } from '../options.js';
import type { Program, Programs } from '../program.js';
import type { Use } from '../use.js';
import { closed, isOwn, isStream, takes } from './own-code.js';

/** A program of a toolchain. */
export interface Tool extends Program {
  /** Options whose value is a file of settings or code. One of the project's is no more than its tests are. */
  loads?: string;
  /** Options that are harmless only with some values. */
  picks?: Record<string, RegExp>;
  /** Options that make it change the machine, as a global install does. */
  global?: string;
  /** It reads more words from the file that any `@word` names, also where that stands as an option's value. */
  expandsAt?: boolean;
}

export const joinedUp = (...lists: (string | undefined)[]) => lists.join(' ').trim();

/** The options of both, and the rest of the second. */
export function both(shared: Tool, own: Tool): Tool {
  const joined: Tool = { ...shared, ...own, picks: { ...shared.picks, ...own.picks } };
  for (const kind of ['flags', 'text', 'read', 'write', 'folder', 'code', 'loads', 'global'] as const)
    joined[kind] = joinedUp(shared[kind], own[kind]);
  return joined;
}

function changesMachine(use: Use, what = 'what is installed for every project'): void {
  use.add({ kind: 'system', what, prefix: undefined });
}

function applyExtras(use: Use, { loads, picks = {}, global, syntax, expandsAt }: Tool): void {
  if (expandsAt && use.args.some(({ start }) => start.startsWith('@')))
    use.doubt('it takes a word that starts with "@" for a file of more options; write them in the line');
  // Some take the last of them, and some go from one to the next.
  if (use.invocation.options.filter(({ kind }) => kind === 'folder').length > 1)
    use.doubt('give it one folder');
  if (global && use.has(global)) changesMachine(use);
  for (const { name, kind, value, position } of use.invocation.options) {
    if (!value) continue;
    const allowed = lookUp(picks, name);
    if (namesIn(loads).includes(name)) {
      if (!isOwn(use, value)) use.other([literal(name), value], !isStream(value));
      use.path('read', value);
    } else if (allowed) {
      if (!allowed.test(value.value ?? '\0')) use.other([literal(name), value]);
    } else if (kind !== 'flags' && kind !== 'unknown' && /^--?[a-z]/i.test(value.start))
      use.doubt(`the value of ${name} may be taken for an option; leave out its dash`);
    else if (kind === 'unknown' && syntax === 'leading' && value.value === use.operands[position]?.value)
      use.doubt(`it is not known whether ${name} takes a value; write ${name}=VALUE, or do without it`);
  }
}

export function tool(spec: Tool): Program {
  return {
    ...spec,
    flags: joinedUp(spec.flags, spec.global, '--help'),
    text: joinedUp(spec.text, spec.loads, ...Object.keys(spec.picks ?? {})),
    more(use) {
      applyExtras(use, spec);
      spec.more?.(use);
    },
  };
}

/** One of the project's checks or builds, whose operands say what to check. */
export const check = (spec: Tool = {}): Program =>
  tool({
    operands: 'text',
    does: 'run',
    ...spec,
    more(use) {
      if (!spec.operands) takes(use, use.operands);
      spec.more?.(use);
    },
  });

/** A command that only reports. */
export const report = (spec: Tool = {}) => tool({ operands: 'text', does: 'read', ...spec });

export const CHANGES_TOOLS = anyWords((use) =>
  changesMachine(use, 'tools or settings that every project uses'),
);

/** Adds or downloads the packages that it names. With none, it installs what the project lists. */
export const installer = (spec: Tool = {}) =>
  tool({
    does: 'run',
    ...spec,
    operands: 'text',
    more(use) {
      const verb = /^(?:install|i|add|a|get)$/.test(use.name.at(-1) ?? '') ? 'installs' : undefined;
      for (const name of use.operands)
        use.other([name], true, 1, {
          says: verb && `${verb} ${name.value ?? 'a package'} with ${use.name.join(' ')}`,
        });
      spec.more?.(use);
    },
  });

export const publisher = (registry: string | undefined, spec: Tool = {}) =>
  tool({
    does: 'run',
    ...spec,
    more(use) {
      use.add({ kind: 'send', target: registry, what: 'a change to a published package' });
      spec.more?.(use);
    },
  });

/**
 * A program with commands, whose shared options count the same before the command and after it.
 * `otherwise` gets all the words when they name none of the commands.
 */
export function suite(shared: Tool, commands: Programs, otherwise?: (use: Use) => void): Program {
  const leading = tool({ ...shared, syntax: 'leading' });
  const unknown = tool({
    ...shared,
    syntax: 'leading',
    operands: 'text',
    more(use) {
      use.here('run');
      use.other(closed(use.operands), use.operands.length > 0);
    },
  });
  return anyWords((use) => {
    const { args, nested } = use;
    if (args.length === 1 && /^(?:--version|--help|-[vVh])$/.test(args[0]?.value ?? ''))
      return use.here('read');
    const { operands, dashesAt } = readOptions(args, leading);
    const [first, ...rest] = operands;
    const command = dashesAt === undefined && lookUp(commands, first?.value ?? '');
    const before = args.slice(0, args.length - operands.length);
    if (command) nested.continueAs(command, [...before, ...rest], [first?.value ?? '']);
    else if (otherwise) otherwise(use);
    else nested.continueAs(unknown, args);
  });
}

/** For words that name no command, describes them all by this entry. */
export const orElse = (program: Program) => (use: Use) => use.nested.continueAs(program, use.args);
