import { existsSync } from 'node:fs';
import { type Effect, type Scene, takesPath, unjudged } from '../../call/effect.js';
import { isWithin } from '../project.js';
import { LineReader, type Reading } from './line-reader.js';
import { withFilesToCome } from './made.js';
import { shellsOf } from './parse.js';

/** Paths are judged before the line runs, so where they lead through a link that it makes is not known. */
function mayPassNewLink(effects: Effect[]): boolean {
  const programs = effects.flatMap(({ target, command }) =>
    target === undefined ? [] : (command?.[0] ?? ''),
  );
  const links = new Set(effects.flatMap(({ command, source }) => (command?.[0] === 'ln' ? [source] : [])));
  return links.size > 1 || (links.size > 0 && programs.some((name) => !['ln', 'ls', 'mkdir'].includes(name)));
}

/**
 * What more a line does when a word such as `$(mktemp -d)` comes out empty. Most of its paths then start at the root,
 * where nothing is to be lost.
 */
function harmIn(unlucky: Effect[], usual: Effect[], { project, site }: Scene): Effect[] {
  const isNowhere = ({ target, reach, kind }: Effect) => {
    if (target === undefined || !takesPath(kind) || (project && isWithin(project.root, target))) return false;
    const top = /^\/[^/]*/.exec(target)?.[0];
    return top === '/'
      ? !(reach && kind === 'delete')
      : top !== undefined && !(site.local && existsSync(top));
  };
  const placeOf = ({ kind, source, target, reach }: Effect) => JSON.stringify([kind, source, target, reach]);
  const known = new Set(usual.map(placeOf));
  const moved = unlucky.filter(
    (effect) =>
      (effect.kind === 'write' || effect.kind === 'delete') &&
      !effect.look &&
      !isNowhere(effect) &&
      !known.has(placeOf(effect)),
  );
  const sources = new Set(moved.map(({ source }) => source));
  return unlucky.filter((effect) => sources.has(effect.source) && !isNowhere(effect));
}

/** What a line does, in each shell that may run it. */
export function effectsOfLine(line: string, folder: string | undefined, scene: Scene): Effect[] {
  const read = (reading: Reading) =>
    shellsOf(scene.site.shell).flatMap((shell) => {
      const found: Effect[] = [];
      new LineReader(scene, shell, found, reading).read(line, folder);
      return found;
    });
  const reading: Reading = { fails: false, unordered: new Set() };
  const first = read(reading);
  // A pattern in a loop, a pipeline or the background can find what a later command makes.
  const effects = reading.hasPattern && reading.unordered.size > 0 ? read(reading) : first;
  if (reading.hasOutputWord)
    for (const effect of harmIn(read({ ...reading, fails: true }), effects, scene)) effects.push(effect);
  if (mayPassNewLink(effects)) effects.push(unjudged('make each link in a line of its own'));
  const mayMakeNames =
    effects.some(({ kind }) => kind !== 'read') && effects.some(({ reach }) => reach?.asWords);
  if (mayMakeNames) effects.push(unjudged('pass the names with -print0 and xargs -0'));
  return withFilesToCome(effects, scene);
}
