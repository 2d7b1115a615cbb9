import { temporaryFolder, variable } from '../../base/surroundings.js';
import { homeOf } from '../paths.js';
import { type Arg, literal, STAND_IN, UNKNOWN_ARG } from './arg.js';
import { escapeGlob, expandPattern, type LineSoFar } from './globs.js';
import type { Part, Script, Word } from './syntax.js';
import { isPublicVariable } from './variables.js';

/** What a shell knows at one point of a line. It is replaced, never changed. */
export interface State {
  folder?: string;
  variables: ReadonlyMap<string, Arg>;
}

export interface Expansion extends LineSoFar {
  state: State;
  /** Describes the commands of a substitution, and gives what they print. */
  outputOf(script: Script): Arg | undefined;
}

function inherited(name: string, { scene: { site }, state, add }: Expansion): Arg {
  if (!isPublicVariable(name))
    add({ kind: 'read', command: ['printenv', name], what: `the variable ${name}` });
  if (/^(?:[$?!#]|RANDOM|SECONDS|UID)$/.test(name)) return STAND_IN;
  const value = new Map([
    ['HOME', homeOf(site)],
    ['PWD', state.folder],
    ['TMPDIR', site.local && variable('TMPDIR') ? temporaryFolder() : undefined],
  ]).get(name);
  return value === undefined ? UNKNOWN_ARG : literal(value);
}

function valueOfPart(part: Part, expansion: Expansion): Arg {
  switch (part.kind) {
    case 'text':
    case 'pattern':
      return literal(part.text);
    case 'home':
      return expansion.scene.site.local ? inherited('HOME', expansion) : { start: '/' };
    case 'pipe':
      expansion.outputOf(part.script);
      return literal('/dev/stdin');
    case 'unknown':
      if (part.name && !expansion.state.variables.has(part.name)) inherited(part.name, expansion);
      return part.quoted ? { start: '', likely: part.likely } : UNKNOWN_ARG;
    default: {
      const found =
        part.kind === 'output'
          ? (expansion.outputOf(part.script) ?? UNKNOWN_ARG)
          : (expansion.state.variables.get(part.name) ?? inherited(part.name, expansion));
      const arg = found.reach ? UNKNOWN_ARG : found;
      if (part.quoted)
        return part.kind === 'variable' && part.name === '@' ? UNKNOWN_ARG : { ...arg, splits: false };
      if (arg.value === '') return arg;
      // bash splits it and expands patterns in it, and zsh does neither.
      return arg.value !== undefined && !/^[^\s*?[]+$/.test(arg.value) ? UNKNOWN_ARG : arg;
    }
  }
}

function joined(pieces: Arg[]): Arg {
  const firstUnknown = pieces.findIndex(({ value }) => value === undefined);
  const start = pieces
    .slice(0, firstUnknown < 0 ? undefined : firstUnknown + 1)
    .map((piece) => piece.start)
    .join('');
  if (firstUnknown < 0) return literal(start);
  const texts = pieces.map(({ value, likely }) => value ?? likely);
  const likely = texts.includes(undefined) ? undefined : texts.join('');
  return { start, likely, splits: pieces.some(({ splits }) => splits) };
}

/** The value of an assignment or a here-document, which the shell neither splits nor matches with files. */
export function expandValue(word: Word, expansion: Expansion): Arg {
  const pieces = word.map((part) =>
    valueOfPart('quoted' in part ? { ...part, quoted: true } : part, expansion),
  );
  const arg = joined(pieces);
  const [only] = word;
  // What was one plain name stays one when the variable is used with no quotes.
  const isOneName = word.length === 1 && only?.kind === 'output' && arg.start !== '';
  return arg.value === undefined ? { start: arg.start, splits: !isOneName } : arg;
}

export function expandWord(word: Word, expansion: Expansion): Arg[] {
  const pieces = word.map((part) => valueOfPart(part, expansion));
  const whole = joined(pieces);
  // With no quotes, an empty value is no word at all.
  if (whole.value === '' && word.length > 0 && word.every((part) => 'quoted' in part && !part.quoted))
    return [];
  if (!word.some(({ kind }) => kind === 'pattern')) return [whole];
  if (whole.value === undefined) return [UNKNOWN_ARG];
  const pattern = pieces
    .map(({ start }, index) => (word[index]?.kind === 'pattern' ? start : escapeGlob(start)))
    .join('');
  return expandPattern(pattern, expansion.state.folder, expansion) ?? [UNKNOWN_ARG];
}
