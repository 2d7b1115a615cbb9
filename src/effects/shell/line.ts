import { type Effect, type Scene, unjudged } from '../effect.js';
import { LineReader } from './line-reader.js';
import { shellsOf } from './parse.js';

/** Paths are judged before the line runs, so where they lead through a link that it makes is not known. */
function mayPassNewLink(effects: Effect[]): boolean {
  const programs = effects.flatMap(({ target, command }) =>
    target === undefined ? [] : (command?.[0] ?? ''),
  );
  const links = new Set(effects.flatMap(({ command, source }) => (command?.[0] === 'ln' ? [source] : [])));
  return links.size > 1 || (links.size > 0 && programs.some((name) => !['ln', 'ls', 'mkdir'].includes(name)));
}

/** What a line does, in each shell that may run it. */
export function effectsOfLine(line: string, folder: string | undefined, scene: Scene): Effect[] {
  const effects: Effect[] = [];
  for (const shell of shellsOf(scene.site.shell)) new LineReader(scene, shell, effects).read(line, folder);
  if (mayPassNewLink(effects)) effects.push(unjudged('make each link in a line of its own'));
  const mayMakeNames =
    effects.some(({ kind }) => kind !== 'read') && effects.some(({ reach }) => reach?.asWords);
  if (mayMakeNames) effects.push(unjudged('pass the names with -print0 and xargs -0'));
  return effects;
}
