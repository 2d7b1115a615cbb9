import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../../base/json/digest.js';
import { stateFolder } from '../../base/state.js';
import type { Effect } from '../../call/effect.js';
import type { Site } from '../../call/site.js';
import { gitFor, orUnseen } from '../looks/git.js';
import { isShare } from '../paths.js';
import { destinationOf, isAlwaysMade } from '../project.js';
import { isShellScript, RECIPE_KINDS } from './kinds.js';
import { registryNameIn } from './packages.js';
import { noteSeen, type Seen, seenAround } from './seen.js';
import { textCommitted, textNow } from './versions.js';

const ADDS_PACKAGE =
  /\b(?:npm|pnpm|yarn|bun|deno|uv|poetry|pdm|pipenv|cargo|go) (?:install|i|add|a|get|update|up|upgrade) ([^\s-]\S*)$/;

/** Keeps what a recipe was before the agent's first change to it, so that a commit of the agent's does not pass it. */
export async function holdRecipes(effects: Effect[], site: Site): Promise<void> {
  const git = gitFor(site);
  for (const { kind, target, reach, sparesText } of effects) {
    if (kind !== 'write' || !target || (reach && !reach.from) || sparesText || isShare(target)) continue;
    const file = destinationOf(target);
    const isRecipe = isShellScript(file) || RECIPE_KINDS.some(({ has }) => has(file));
    if (!isRecipe || isAlwaysMade(file)) continue;
    if ((await seenAround(path.dirname(file))).some((seen) => seen.file === file && seen.how === 'held'))
      continue;
    const text = (await textCommitted(file, git).catch(orUnseen)) ?? (await textNow(file).catch(orUnseen));
    await noteSeen({ file, how: 'held', text: text ?? '' });
  }
}

/** The packages that an allowed call adds by name, and with `wasShown` the recipes on its card. */
export function approvalsIn(effects: Effect[], wasShown: boolean): Seen[] {
  return effects.flatMap(({ kind, recipe, command = [], source }): Seen[] => {
    if (recipe) return wasShown ? [{ file: recipe.file, how: 'approved', text: recipe.after }] : [];
    const name = kind === 'other' && registryNameIn(ADDS_PACKAGE.exec(command.join(' '))?.[1] ?? '');
    const folder = effects.find((run) => run.kind === 'run' && run.source === source)?.target;
    return name && folder
      ? [{ file: path.join(destinationOf(folder), `+${encodeURIComponent(name)}`), how: 'named', text: name }]
      : [];
  });
}

export async function approve(approvals: Seen[]): Promise<void> {
  for (const seen of approvals) await noteSeen(seen);
}

const waitingFile = (callId: string) =>
  path.join(stateFolder(), 'recipes', `${sha256(callId).slice(0, 16)}.asked`);

/** For a call that the client has yet to ask about. Only its running shows that the user agreed. */
export async function approveOnceRun(callId: string, approvals: Seen[]): Promise<void> {
  if (approvals.length === 0) return;
  await mkdir(path.dirname(waitingFile(callId)), { recursive: true, mode: 0o700 });
  await writeFile(waitingFile(callId), JSON.stringify(approvals), { mode: 0o600 });
}

export async function settleApprovals(callId: string, hasRun: boolean): Promise<void> {
  const waiting = await readFile(waitingFile(callId), 'utf8').catch(() => undefined);
  if (waiting && hasRun) await approve(JSON.parse(waiting));
  if (waiting) await rm(waitingFile(callId), { force: true });
}
