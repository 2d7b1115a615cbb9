// Before a call: what it may change is kept, and whoever is asked is told what cannot be.
import { messageOf } from '../../../base/errors.js';
import { sha256 } from '../../../base/json/digest.js';
import { plural, shorten } from '../../../base/text/visible.js';
import { clock } from '../../../base/time.js';
import { type Call, changeIdOf } from '../../../call/call.js';
import type { Effect } from '../../../call/effect.js';
import { footprintOf } from '../../../effects/footprint/roots.js';
import { treesOf } from '../../../effects/footprint/trees.js';
import { isShare } from '../../../effects/paths.js';
import { destinationOf, isWithin, projectOf, realPath } from '../../../effects/project.js';
import { readsSecret } from '../../../policy/presets/secrets.js';
import type { Change, Snapshot } from './change.js';
import { commitsOf } from './commits.js';
import { Copier } from './copier.js';
import { closeStale } from './note.js';
import type { Shelf } from './shelf.js';
import { lookAt, snapshotOf } from './snapshot.js';

const MAX_GAPS = 20;
/** The arguments with which clients' shells, and others, leave a command running. */
const BACKGROUND = /^(?:run_?in_?|is_?)?background$|^detach$/i;

function warningOf([first, ...rest]: string[], keepsSome: boolean): string | undefined {
  const more = rest.length > 0 ? `, and ${plural(rest.length, 'more reason')}` : '';
  return first && `This cannot be undone${keepsSome ? ' in full' : ''}: ${shorten(first, 400)}${more}.`;
}

export const failed = (error: unknown) =>
  `This cannot be undone: no copy could be kept (${messageOf(error)}).`;

/** Whether all that the call does at a path is to replace build output, or to add to a file. */
function isOnlyOutput(file: string, effects: Effect[]): boolean {
  const there = effects.filter(
    ({ kind, target }) =>
      (kind === 'write' || kind === 'delete') && target && isWithin(destinationOf(target), file),
  );
  return (
    there.length > 0 &&
    there.every(({ losesNothing, sparesText, movesTo }) => (losesNothing || sparesText) && !movesTo)
  );
}

const fileChangedBy = ({ kind, target, reach }: Effect) =>
  (kind === 'write' || kind === 'delete') && target && !reach && !isShare(target)
    ? destinationOf(target)
    : [];

/** All that is to be kept for a call. It copies nothing. */
async function scopeOf({ site }: Call, effects: Effect[], compares: boolean) {
  const trees = compares ? treesOf(effects, site) : [];
  const footprint = await footprintOf(effects, site, trees);
  const looks = await Promise.all(trees.map(async (tree) => ({ tree, ...(await lookAt(tree)) })));
  const gaps = [...new Set([...footprint.gaps, ...looks.flatMap(({ gap }) => gap ?? [])])];
  const keepsSome = footprint.roots.length > 0 || looks.some(({ survey }) => survey);
  return { footprint, looks, keepsSome, warning: warningOf(gaps, keepsSome) };
}

/** What a person should know before they allow the call. */
export function foresee(call: Call, effects: Effect[], compares: boolean): Promise<string | undefined> {
  return scopeOf(call, effects, compares).then(({ warning }) => warning, failed);
}

const staysInBackground = ({ arguments: args }: Call, effects: Effect[]) =>
  effects.some(({ isInBackground }) => isInBackground) ||
  args.mode === 'async' ||
  Object.entries(args).some(([name, value]) => value === true && BACKGROUND.test(name));

/** Keeps the old state of what the call may change, and says what it could not keep. */
export async function keepBefore(shelf: Shelf, call: Call, effects: Effect[], isAsked: boolean) {
  const id = changeIdOf(call.id);
  if (call.continues && (await shelf.load(id))) return { isWatched: true };
  const { footprint, looks, keepsSome, warning } = await scopeOf(call, effects, true);
  const unkept = footprint.unkept.map(({ path }) => path).filter((file) => !isOnlyOutput(file, effects));
  const blind = looks.flatMap(({ survey, gap }) => (!survey && gap) || []);
  // A file that is too large is seen to change. What becomes of such a folder is not seen.
  const isPartial = blind.length > 0 || unkept.some((file) => !footprint.found.has(file));
  if (!keepsSome && !isPartial) return { noUndo: warning };
  if (shelf.isDueForPruning) await shelf.prune().then(() => closeStale(shelf));

  const { caller = '', tool, conversation, site } = call;
  const project = site.local ? projectOf({ site, memo: new Map() }) : undefined;
  const { order, diskTime } = shelf.tick();
  const copier = new Copier(shelf, true);
  try {
    const before = await copier.entriesOf(footprint.found);
    const snapshots: Snapshot[] = [];
    for (const [at, look] of looks.entries()) {
      const snapshot = await snapshotOf(look.tree, `${id}.${at}.index`, look, copier);
      if (snapshot) snapshots.push(snapshot);
    }
    const change: Change = {
      ...{ id, time: clock.now(), start: order, caller, server: tool.server, tool: tool.name, conversation },
      ...{ project: project && realPath(project.main), before, unkept, isPartial },
      isCompared: snapshots.length > 0,
      named: snapshots.length > 0 ? effects.flatMap(fileChangedBy) : undefined,
      gaps: [...footprint.gaps, ...blind].slice(0, MAX_GAPS),
      touchesSecret:
        effects.some(({ isSecret }) => isSecret) || (await readsSecret(effects, { site, memo: new Map() })),
      watch: {
        ...{
          roots: footprint.roots,
          snapshots,
          added: copier.added,
          redated: copier.redated,
          since: diskTime,
          isAsked,
        },
        texts: Object.values(call.arguments).flatMap((value) =>
          typeof value === 'string' ? sha256(value) : [],
        ),
        commits: commitsOf(effects),
        isInBackground: staysInBackground(call, effects),
      },
    };
    await shelf.save(change);
  } catch (error) {
    await shelf.takeBack(copier);
    throw error;
  }
  return { noUndo: warning, isWatched: keepsSome };
}
