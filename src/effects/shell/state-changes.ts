import { homeOf, located, normalized } from '../paths.js';
import { isFolder } from '../project.js';
import { type Arg, literal, UNKNOWN_ARG } from './arg.js';
import type { Expansion, State } from './expand.js';
import { fixedValue, type Script } from './syntax.js';
import { effectOfSetting } from './variables.js';

const MAX_STATES = 8;

/** The states that a shell may be in after a command, by whether the command succeeded. */
export interface After {
  ok: State[];
  failed: State[];
}

export const either = (...states: State[]): After => ({ ok: states, failed: states });

export function assign(expansion: Expansion, name: string, arg: Arg, exported: boolean): State {
  const { state, add } = expansion;
  const effect = effectOfSetting(name, arg.value, exported);
  if (effect) add(effect);
  return { ...state, variables: new Map(state.variables).set(name, arg) };
}

function changeFolder(args: Arg[], { state, scene: { site } }: Expansion, hasDeleted: boolean): After {
  const [first, second] = args;
  // The shell stays where it is, and most call that a success.
  if (first?.value === '' && !second) return either(state);
  const named = first ? first.value : homeOf(site);
  const written = second || !named || /^[-+]/.test(named) ? undefined : located(named, state.folder, site);
  const folder = written && normalized(written, site);
  const cannotFail = folder && site.local && !hasDeleted && isFolder(written);
  return { ok: [{ ...state, folder }], failed: cannotFail ? [] : [state] };
}

function setEach(args: Arg[], expansion: Expansion, set: (current: Expansion, arg: Arg) => State): After {
  const named = args.filter(({ start }) => !start.startsWith('-'));
  return either(named.reduce((state, arg) => set({ ...expansion, state }, arg), expansion.state));
}

function exportOne(expansion: Expansion, { value, start }: Arg): State {
  const [name = ''] = start.split('=');
  if (!start.includes('='))
    return assign(expansion, name, expansion.state.variables.get(name) ?? UNKNOWN_ARG, true);
  return assign(
    expansion,
    name,
    value === undefined ? UNKNOWN_ARG : literal(value.slice(name.length + 1)),
    true,
  );
}

type Builtin = (args: Arg[], expansion: Expansion, hasDeleted: boolean) => After;

/** The builtins that change the shell itself. */
export const STATE_CHANGES = new Map<string | undefined, Builtin>([
  ['cd', changeFolder],
  ['pushd', (args, ...rest) => changeFolder(args.length > 0 ? args : [UNKNOWN_ARG], ...rest)],
  ['popd', (_args, { state }) => either({ ...state, folder: undefined })],
  ['exit', () => either()],
  ['export', (args, expansion) => setEach(args, expansion, exportOne)],
  [
    'read',
    (args, expansion) => setEach(args, expansion, (now, { start }) => assign(now, start, UNKNOWN_ARG, false)),
  ],
  [
    'unset',
    (args, expansion) => setEach(args, expansion, (now, { start }) => assign(now, start, literal(''), false)),
  ],
]);

/** The state at the start of any round of a loop: whatever the loop may change is not known. */
export function beforeAnyRound(state: State, scripts: Script[]): State {
  const variables = new Map(state.variables);
  let { folder } = state;
  const visit = (script: Script): void => {
    for (const { command } of script) {
      if (command.kind !== 'simple') {
        if (command.each) variables.set(command.each.name, UNKNOWN_ARG);
        if (command.kind !== 'subshell') command.scripts.forEach(visit);
        continue;
      }
      const [program, ...words] = command.words;
      const name = program && fixedValue(program);
      if (program && (name === undefined || /^(?:cd|pushd|popd)$/.test(name))) folder = undefined;
      const mayBeSet = program && (name === undefined || STATE_CHANGES.has(name)) ? words : [];
      const named = mayBeSet.map(
        (word) =>
          word
            .map((part) => (part.kind === 'text' ? part.text : '\0'))
            .join('')
            .split('=')[0] ?? '',
      );
      const names =
        named.some((text) => text.includes('\0')) && !/^(?:cd|pushd|exit)$/.test(name ?? '')
          ? [...variables.keys()]
          : named;
      for (const set of [...names, ...command.assignments.map((assignment) => assignment.name)])
        variables.set(set, UNKNOWN_ARG);
    }
  };
  scripts.forEach(visit);
  return { folder, variables };
}

/** Past the limit, what the states do not share is no longer known. */
export function fewest(states: State[]): State[] {
  const distinct = [...new Set(states)];
  const [first] = distinct;
  if (!first || distinct.length <= MAX_STATES) return distinct;
  const variables = new Map<string, Arg>();
  for (const [name, arg] of distinct.flatMap((state) => [...state.variables]))
    variables.set(name, distinct.every((state) => state.variables.get(name) === arg) ? arg : UNKNOWN_ARG);
  return [
    { folder: distinct.every(({ folder }) => folder === first.folder) ? first.folder : undefined, variables },
  ];
}
