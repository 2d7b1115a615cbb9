// An undo's plan on a terminal.
import { notesOn } from '../../approval/stages/undo/notes.js';
import { type Outlined, outlineOf } from '../../approval/stages/undo/outline.js';
import { type Plan, REASONS, type Wish, whyLeft } from '../../approval/stages/undo/plan.js';
import { taintedBy, viewsOf } from '../../approval/stages/undo/views.js';
import type { Files } from '../../approval/summary.js';
import { plural, visibleLine } from '../../base/text/visible.js';
import { UNDO_VERBS } from '../../web/history-words.js';
import { calledOff, chooseSome } from './offers.js';
import { print, printDiff, remark } from './output.js';

const MAX_LEFT = 20;

function stepInWords({ fate, path, from, files }: Outlined): string {
  const held = files ? ` (${plural(files, 'file')})` : '';
  return visibleLine(`${UNDO_VERBS[fate]} ${from ? `${from} back to ` : ''}${path}${held}`);
}

export async function printSteps(plan: Plan, { shelf, timeline }: Files, hasDiffs = false): Promise<void> {
  for (const view of await viewsOf(plan, shelf, taintedBy(plan.changes, timeline), hasDiffs ? Infinity : 0)) {
    print(stepInWords(view) + visibleLine(hasDiffs && view.note ? ` (${view.note})` : ''));
    if (view.diff) printDiff(view.diff);
  }
}

/** What stays, and why. It goes to stderr, so that it is seen beside `--json` too. */
export function remarkOn(plan: Plan, wish: Wish, { timeline }: Files): void {
  for (const [reason, { words }] of Object.entries(REASONS)) {
    const left = plan.left.filter((one) => one.reason === reason);
    for (const one of left.slice(0, MAX_LEFT))
      remark(`Leave ${one.path}: ${whyLeft(one, plan)}${one.later ? `, by the call ${one.later}` : ''}.`);
    if (left.length > MAX_LEFT) remark(`Leave ${plural(left.length - MAX_LEFT, 'more file')}: ${words}.`);
  }
  for (const note of notesOn(plan, wish, timeline)) remark(note);
}

/** The wish as the person leaves it, having ticked the files that go back. */
export async function chooseFiles(plan: Plan, wish: Wish): Promise<Wish> {
  const steps = outlineOf(plan);
  const unsure = plan.left.filter(({ reason }) => reason === 'unsure').map(({ path }) => path);
  const ticked = await chooseSome({
    message: 'Undo these? Space leaves a file out, and Enter goes on.',
    options: [
      ...steps.map((step) => ({ value: step.path, label: stepInWords(step) })),
      ...unsure.map((path) => ({
        value: `?${path}`,
        label: visibleLine(`Restore ${path}, which may hold your own work`),
      })),
    ],
    initialValues: steps.map(({ path }) => path),
    maxItems: 15,
  });
  if (ticked.length === 0) throw calledOff();
  const out = steps
    .filter(({ path }) => !ticked.includes(path))
    .flatMap(({ path, from }) => [path, from ?? []].flat());
  return {
    ...wish,
    except: [...(wish.except ?? []), ...out],
    force: wish.force || unsure.filter((path) => ticked.includes(`?${path}`)),
  };
}
