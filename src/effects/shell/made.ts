// A line is judged before it runs, so the disk does not yet show the files that its first commands make.
import path from 'node:path';
import { type Effect, type Scene, unjudged } from '../../call/effect.js';
import { isShare, located } from '../paths.js';
import { destinationOf, isFolder, isWithin } from '../project.js';
import type { Arg } from './arg.js';

export interface Made {
  file: string;
  /** It is a folder that gets files which the line does not name. */
  isFilled: boolean;
}

const leadsTo = (file: string) => (isShare(file) ? file : destinationOf(file));

export function madeBy(effects: Effect[], scene: Scene): Made[] {
  scene.spend(effects.length);
  const writes = effects.filter(({ kind }) => kind === 'write');
  const mayBeFolder = (folder: string, source?: string) =>
    isShare(folder) ||
    isFolder(folder) ||
    writes.some((other) => other.source !== source && other.target && isWithin(folder, other.target));
  return writes.flatMap(({ target, written = target, reach, checksOut, ifFolder, source }) => {
    scene.spend(ifFolder ? 50 + writes.length : 50);
    if (written === undefined || (ifFolder && !mayBeFolder(ifFolder, source))) return [];
    return { file: leadsTo(written), isFilled: Boolean(checksOut || reach?.from) };
  });
}

/** The names that are made in a folder. There are none if that cannot be told. */
export function namesMadeIn(written: string, made: Made[]): string[] | undefined {
  const folder = made.length > 0 ? leadsTo(written) : written;
  if (made.some(({ file, isFilled }) => isFilled && isWithin(file, folder))) return undefined;
  return made
    .filter(({ file }) => file !== folder && isWithin(folder, file))
    .map(({ file }) => path.relative(folder, file).split(path.sep)[0] ?? '');
}

/** Whether a command writes some of a pattern's files and not others. The line may change which those are, as in `cp a *.db`. */
export function writesOneOfMany(
  args: Arg[],
  effects: Effect[],
  folder: string | undefined,
  { site }: Scene,
): boolean {
  const found = args.filter(({ pattern }) => pattern !== undefined);
  if (found.length < 2) return false;
  const places = new Set(
    effects.flatMap(({ kind, target, sparesText }) =>
      kind === 'write' && !sparesText && target ? [target, path.dirname(target)] : [],
    ),
  );
  const isWritten = ({ start }: Arg) => places.has(located(start, folder, site) ?? '');
  const picked = new Set(found.filter(isWritten).map(({ pattern }) => pattern));
  return found.some((arg) => picked.has(arg.pattern) && !isWritten(arg));
}

export function folderCarriedBy({ kind, target, reach, movesTo }: Effect): string | undefined {
  return (kind === 'write' && reach?.from) || (movesTo && target);
}

function folderPrintedBy({ kind, target, reach, sparesText }: Effect): string | undefined {
  return kind === 'read' && reach && !sparesText && !reach.skipsTracked ? target : undefined;
}

function meetsNewFiles(effects: Effect[], scene: Scene): boolean {
  return effects.some((effect, at) => {
    const carried = folderCarriedBy(effect);
    const folder = carried || folderPrintedBy(effect);
    if (!folder) return false;
    scene.spend(at);
    const earlier = effects.slice(0, at).filter(({ source }) => source !== effect.source);
    // Only a checkout brings a secret unasked. One that the line writes or copies is asked about there.
    const filling = carried ? earlier : earlier.filter(({ checksOut }) => checksOut);
    return namesMadeIn(folder, madeBy(filling, scene))?.length !== 0;
  });
}

/** Corrects the effects of a whole line where one of its commands works on what another makes. */
export function withFilesToCome(effects: Effect[], scene: Scene): Effect[] {
  const changes = effects.filter(({ kind }) => kind !== 'read');
  if (!scene.site.local || changes.length === 0) return effects;
  // A new folder is harmless only while it stays empty.
  const staysEmpty = changes.every(({ command }) => command?.[0] === 'mkdir');
  const kept = effects.map((one) => (one.isCleared && !staysEmpty ? { ...one, isCleared: undefined } : one));
  return meetsNewFiles(effects, scene)
    ? [...kept, unjudged('fill a folder in one call, and copy, move or search it in the next')]
    : kept;
}
