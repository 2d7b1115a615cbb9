import { maskText } from '../../base/text/secrets.js';
import { visibleLine } from '../../base/text/visible.js';
import type { McpClient } from '../../clients/files/mcp-client.js';
import { diffOf } from '../../inbox/card/diff.js';
import { carryOut } from '../setup/carry-out.js';
import { changesFile, type Plan } from '../setup/plan.js';
import { requireYes } from './offers.js';
import { isInteractive, paint, print, printDiff } from './output.js';

/** Values of headers and variables may be secrets of any shape. */
const maskedValues = (diff: string) =>
  maskText(diff).replace(
    /((?:HEADER_\d+|authorization|key|token|secret|password)"?\s*[:=]\s*")(?:[^"\\]|\\.)+/gi,
    '$1[masked]',
  );

/** In a list of places to hide, the one after `~/.vault-token` is not that token. */
const PLACE_IN_HOME = /("~\/[\w./-]+")/;

const masked = (diff: string) =>
  diff
    .split(PLACE_IN_HOME)
    .map((part, at) => (at % 2 === 1 ? part : maskedValues(part)))
    .join('');

/** Shows the change and asks. False when there is nothing to write. */
export async function confirmPlans(
  plans: Plan[],
  { dryRun, yes }: { dryRun?: boolean; yes?: boolean },
  message = 'Make this change?',
): Promise<boolean> {
  const changes = plans.filter(changesFile);
  for (const { file, before, after } of changes) {
    print(paint('bold', visibleLine(file)));
    printDiff(masked((await diffOf(before.replace(/^\uFEFF/, ''), after.replace(/^\uFEFF/, ''))) ?? ''));
  }
  if (changes.length === 0 || dryRun) {
    print(changes.length === 0 ? 'Nothing to change.' : 'This was a dry run: nothing was written.');
    return false;
  }
  if (!yes && isInteractive()) await requireYes(message);
  return true;
}

export async function writePlans(client: McpClient, plans: Plan[]): Promise<void> {
  for (const plan of plans.filter(changesFile)) {
    const backup = await carryOut(plan);
    print(visibleLine(`Changed ${plan.file}. Its backup is ${backup}`));
  }
  print(`Restart ${client.title} to use it. ${client.afterwards ?? ''}`.trim());
}
