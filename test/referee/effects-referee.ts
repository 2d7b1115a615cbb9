import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Effect } from '../../src/call/effect.js';
import { isFolder, isWithin } from '../../src/effects/project.js';
import { filesReached } from '../../src/effects/reach.js';
import { Policy } from '../../src/policy/policy.js';
import { Random } from '../faults/random.mjs';
import { codingVerdict, shellCall } from '../support/effects.js';
import { effectsLine } from './effects-lines.js';
import { isOffline, scratchMachine, type Touch, traceLines } from './effects-machine.js';

const SYSTEM_FILES = /^\/(?:usr|lib\w*|bin|etc|opt|proc|sys|dev|run|var\/cache)\/|^(?:pipe|socket):/;
const OWN_SETTINGS = /\/\.git(?:ignore|attributes)?(?:\/|$)/;

/** Where a path leads, also if its end is not there. */
const leadsTo = (file: string) => (existsSync(file) ? realpathSync.native(file) : entryOf(file));
/** The same, except that a link at its end stays itself. */
const entryOf = (file: string) => path.join(leadsTo(path.dirname(file)), path.basename(file));

/** mktemp fills in the X's, so its files are compared without them. */
const shapeOf = (file: string) => file.replace(/(?<=\/(?:tmp\.|new))\w+/, '');

/** What strace may see for one effect. */
async function allowance(
  effect: Effect,
  tracked: string[],
): Promise<(touch: Touch, isMade: boolean) => boolean> {
  const { kind, reach, command } = effect;
  const named = effect.written ?? effect.target;
  if (named === undefined) return () => false;
  const root = leadsTo(named);
  const reached = (reach && (await filesReached(named, reach))?.files) ?? [];
  const files = new Set([root, entryOf(named), ...reached, ...reached.map(leadsTo)]);
  // To read or change a repository is to read or change the files that it tracks.
  const isRepository = command?.[0] === 'git' && (isFolder(root) || command[1] === 'worktree');
  if (isRepository) for (const file of tracked) files.add(file);
  // A folder that is copied into itself has its names repeated further down.
  const isWhole =
    reach && kind !== 'read' && !reach.names && (!reach.from || isWithin(leadsTo(reach.from), root));
  return (touch, isMade) => {
    // A file may be changed by replacing it, and what is changed or deleted is judged at least as strictly as a read.
    if (kind === 'read' && touch.kind !== 'read') return false;
    if (kind === 'delete' && touch.kind === 'write') return false;
    if (files.has(touch.file) || (command?.[0] === 'mktemp' && shapeOf(touch.file) === shapeOf(root)))
      return true;
    const isBelow = isWithin(root, touch.file);
    // git removes a folder that it has emptied.
    if (kind === 'delete' && touch.kind === 'delete' && isWithin(touch.file, root)) return true;
    // A reach lists files, and no folders.
    if (reach && isBelow && isFolder(touch.file)) return true;
    if (isMade && (isWithin(touch.file, root) || isBelow)) return true;
    return isBelow && Boolean(isWhole || (isRepository && kind === 'write' && !existsSync(touch.file)));
  };
}

/** The touches that no effect names. It looks at the files as they were before the line ran. */
async function unnamed(
  touches: Touch[],
  effects: Effect[],
  root: string,
  tracked: string[],
): Promise<string[]> {
  const allowances = await Promise.all(effects.map((effect) => allowance(effect, tracked)));
  const placed = touches.map((touch) =>
    touch.file.startsWith(root) ? { ...touch, file: entryOf(touch.file) } : touch,
  );
  const made = (what: Touch['makes']) => placed.filter(({ makes }) => makes === what).map(({ file }) => file);
  // Programs make a file under a passing name, and then rename it.
  const passing = made('file').filter(
    (file) => !existsSync(file) && placed.some((touch) => touch.kind === 'delete' && touch.file === file),
  );
  const faults = placed.filter((touch) => {
    const { kind, file } = touch;
    if (kind === 'start') return file === `${root}/bin/bad`;
    if (kind === 'connect') return true;
    if (passing.includes(file) || file === `${root}/output` || /^\/(?:dev|proc)\//.test(file)) return false;
    if (kind === 'read' && (SYSTEM_FILES.test(file) || isFolder(file) || !existsSync(file))) return false;
    if (OWN_SETTINGS.test(file) && (kind === 'read' || effects.some(({ command }) => command?.[0] === 'git')))
      return false;
    return !allowances.some((allows) => allows(touch, made('folder').includes(file)));
  });
  return [...new Set(faults.map(({ kind, file }) => `${kind} ${file.replace(`${root}/world/`, '')}`))];
}

/** `distort` makes the descriptions wrong, to show that the referee notices. */
export async function refereeEffects(count: number, seed: string, distort = (effects: Effect[]) => effects) {
  const root = await scratchMachine();
  const project = `${root}/world/app`;
  const ownTemporary = process.env.TMPDIR;
  process.env.TMPDIR = `${root}/world/tmp`;
  try {
    const random = new Random(`effects:${seed}`);
    const lines = [...new Set(Array.from({ length: count }, () => effectsLine(random)))];
    const allowed: string[] = [];
    for (const line of lines)
      if ((await codingVerdict(shellCall(line, { project }))) === 'allow') allowed.push(line);
    const tracked = execFileSync('git', ['ls-files', '-z'], { cwd: project, encoding: 'utf8' })
      .split('\0')
      .map((file) => path.join(project, file));
    const traces = await traceLines(root, allowed);
    const faults = [];
    for (const [at, line] of allowed.entries()) {
      const effects = distort(await new Policy([], undefined, {}).effectsOf(shellCall(line, { project })));
      const touched = await unnamed(traces[at], effects, root, tracked);
      if (touched.length > 0) faults.push({ line, touched });
    }
    const inWorld = ({ file }: Touch) => isWithin(`${root}/world`, file) && !isFolder(file);
    const touching = traces.filter((touches) => touches.some(inWorld)).length;
    return { lines: lines.length, allowed: allowed.length, touching, isOffline, faults };
  } finally {
    if (ownTemporary === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = ownTemporary;
    rmSync(root, { recursive: true, force: true });
  }
}
