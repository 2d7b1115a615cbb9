// A line is judged before it runs, so the disk does not yet show the files that its first commands make.
import path from 'node:path';
import { type Effect, type Scene, unjudged } from '../../call/effect.js';
import { isShare } from '../paths.js';
import { destinationOf, isWithin } from '../project.js';

export interface Made {
  file: string;
  /** It is a folder that gets files which the line does not name. */
  isFilled: boolean;
}

const leadsTo = (file: string) => (isShare(file) ? file : destinationOf(file));

export function madeBy(effects: Effect[], scene: Scene): Made[] {
  scene.spend(effects.length);
  return effects.flatMap(({ kind, target, written = target, reach, checksOut }) => {
    if (kind !== 'write' || written === undefined) return [];
    scene.spend(50);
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

/** Whether an effect goes through the files of a folder, and what it does depends on which of them are new. */
function meetsNewFiles({ kind, target, reach, sparesText, source }: Effect, all: Effect[], scene: Scene) {
  const others = () => all.filter((other) => other.source !== source);
  if (kind === 'write' && reach?.from) return namesMadeIn(reach.from, madeBy(others(), scene))?.length !== 0;
  if (kind !== 'read' || !target || !reach || sparesText || reach.skipsTracked) return false;
  // A secret that the line itself writes or copies is asked about there.
  const checkouts = madeBy(
    others().filter(({ checksOut }) => checksOut),
    scene,
  );
  return namesMadeIn(target, checkouts)?.length !== 0;
}

/** Corrects the effects of a whole line where one of its commands works on what another makes. */
export function withFilesToCome(effects: Effect[], scene: Scene): Effect[] {
  const changes = effects.filter(({ kind }) => kind !== 'read');
  if (!scene.site.local || changes.length === 0) return effects;
  // A new folder is harmless only while it stays empty.
  const staysEmpty = changes.every(({ command }) => command?.[0] === 'mkdir');
  const doubts = effects.some((effect) => meetsNewFiles(effect, changes, scene))
    ? [unjudged('fill a folder in one call, and copy or search it in the next')]
    : [];
  const kept = (effect: Effect) =>
    effect.isCleared && !staysEmpty ? { ...effect, isCleared: undefined } : effect;
  return [...effects.map(kept), ...doubts];
}
