import { lstatSync, readdirSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { Effect, Ground, Scene } from '../../call/effect.js';
import { foundByPattern } from '../looks/brought.js';
import { isMisread, located } from '../paths.js';
import { isWithin, orNothing } from '../project.js';
import { type Arg, literal } from './arg.js';
import { type Made, madeBy, namesMadeIn } from './made.js';

const MAX_WORDS = 500;
const WILD = /(?<!\\)[*?[]/;

export interface LineSoFar {
  scene: Scene;
  add(effect: Effect): void;
  /** What the line may have done by then. */
  earlier(): Effect[];
}

/** Marks quoted text, so that it stays text in a pattern. */
export const escapeGlob = (text: string) => text.replace(/[\\*?[{}]/g, '\\$&');
const unescaped = (pattern: string) => pattern.replace(/\\(.)/gs, '$1');

function choicesIn(braces: string): string[] {
  const [, from, to] = /^(\d{1,3})\.\.(\d{1,3})$/.exec(braces) ?? [];
  if (from === undefined || to === undefined) return braces.split(',');
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  const step = Number(from) <= Number(to) ? 1 : -1;
  return Array.from({ length: Math.abs(Number(to) - Number(from)) + 1 }, (_, index) =>
    String(Number(from) + index * step).padStart(width, '0'),
  );
}

function withBracesExpanded(pattern: string): string[] | undefined {
  let words = [''];
  for (const [index, piece] of pattern.split(/(?<!\\)\{([^{}]*(?:,|\.\.)[^{}]*)\}/).entries()) {
    const choices = index % 2 === 0 ? [piece] : choicesIn(piece);
    if (words.length * choices.length > MAX_WORDS || (index % 2 === 1 && choices.length === 1))
      return undefined;
    words = words.flatMap((word) => choices.map((choice) => word + choice));
  }
  return words;
}

function namesIn(folder: string, scene: Scene): string[] {
  // Where the folder cannot be read, the shell finds nothing either.
  const names = orNothing(() => readdirSync(folder)) ?? [];
  scene.spend(200 + names.length * 10);
  return names;
}

const exists = (file: string) => orNothing(() => lstatSync(file)) !== undefined;

function matcherOf(segment: string): (name: string) => boolean {
  // Brackets are taken for any one character, since shells and locales differ on ranges.
  const glob = segment.replace(/\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|[^*?\w]/gs, (piece) =>
    piece.length === 1 ? `\\${piece}` : piece.startsWith('[') ? '?' : piece,
  );
  const matches = picomatch(glob, { dot: true, windows: false, nocase: process.platform !== 'linux' });
  return (name) =>
    (!name.startsWith('.') || /^\\?\./.test(segment)) && matches(name.replace(/[\n\r\u2028\u2029]/g, '_'));
}

function filesMatching(pattern: string, folder: string, scene: Scene, made: Made[]): string[] | undefined {
  const at = (file: string) => located(file || '.', folder, scene.site) ?? file;
  const mayExist = (file: string) =>
    exists(at(file)) ||
    (namesMadeIn(path.dirname(at(file)), made)?.includes(path.basename(at(file))) ?? true);
  let found = [''];
  for (const segment of pattern.split(/(?<=\/)/)) {
    const [name, slash] = segment.endsWith('/') ? [segment.slice(0, -1), '/'] : [segment, ''];
    if (!WILD.test(name)) {
      found = found.map((start) => start + unescaped(segment));
      continue;
    }
    if ((name.match(/\*/g)?.length ?? 0) > 4) return undefined;
    const matches = matcherOf(name);
    scene.spend(found.length * made.length);
    // In zsh, ** stands for any number of folders, so what it finds is looked into as well.
    const isDeep = name === '**' && slash !== '';
    const next = isDeep ? found : [];
    for (const start of found) {
      const coming = namesMadeIn(at(start), made);
      if (!coming) return undefined;
      const names = new Set([...namesIn(at(start), scene), ...coming, '.', '..']);
      const inside = [...names].filter(matches).map((entry) => start + entry + slash);
      for (const file of isDeep ? inside.filter(mayExist) : inside) next.push(file);
      if (next.length > MAX_WORDS) return undefined;
    }
    found = next;
    if (found.some(isMisread)) return undefined;
  }
  return found.filter(mayExist).sort();
}

/** Tells the part of a path that a pattern would find, if that file were there. */
function finderOf(pattern: string, folder: string, { site }: Scene): (file: string) => string | undefined {
  const segments = pattern.split('/');
  const fixed = segments.splice(
    0,
    segments.findIndex((segment) => WILD.test(segment)),
  );
  const base = located(unescaped([...fixed, '.'].join('/')), folder, site) ?? folder;
  const isDeep = segments.includes('**');
  const matchers = segments.filter(Boolean).map(matcherOf);
  return (file) => {
    if (!isWithin(base, file)) return undefined;
    const names = path.relative(base, file).split(path.sep).slice(0, matchers.length);
    if (isDeep) return file;
    return names.every((name, at) => matchers[at]?.(name)) ? path.join(base, ...names) : undefined;
  };
}

/** The words that a pattern turns into, by the files that are there now and those that the line has made. There are none if that cannot be told. */
export function expandPattern(
  pattern: string,
  folder: string | undefined,
  { scene, earlier, add }: LineSoFar,
): Arg[] | undefined {
  const words: Arg[] = [];
  for (const word of withBracesExpanded(pattern) ?? [undefined]) {
    if (word === undefined) return undefined;
    if (!WILD.test(word)) {
      words.push(literal(unescaped(word)));
      continue;
    }
    const base = folder ?? (word.startsWith('/') ? '/' : undefined);
    if (!scene.site.local || base === undefined) return undefined;
    const files = filesMatching(word, base, scene, madeBy(earlier(), scene));
    if (!files || words.length + files.length > MAX_WORDS) return undefined;
    const look = async (ground: Ground) =>
      ground.rewrites.length > 0 ? foundByPattern(finderOf(word, base, scene), ground) : [];
    add({ kind: 'read', look });
    for (const file of files.length > 0 ? files : [unescaped(word)])
      words.push({ ...literal(file), pattern: word });
  }
  return words;
}
