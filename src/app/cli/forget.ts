import { forget as forgetStored, listLabelled } from '../../approval/stages/conversations/stored.js';
import { UserError } from '../../base/errors.js';
import { plural } from '../../base/text/visible.js';
import { answererFor } from './answer.js';
import { type CommonOptions, withStore } from './context.js';
import { print, printJson, printTable } from './output.js';

export async function conversations(options: CommonOptions): Promise<void> {
  const labelled = await withStore(options, listLabelled);
  if (options.json) return printJson(labelled);
  if (labelled.length === 0) return print('No conversation has a label.');
  const rows = labelled.flatMap(({ id, caller, labels }) =>
    labels.map(({ label, source }) => [id, caller, label, source]),
  );
  printTable([['ID', 'CALLER', 'LABEL', 'FROM'], ...rows]);
}

export async function forget(which: string | undefined, options: CommonOptions): Promise<void> {
  const count = await withStore(options, async (store) =>
    forgetStored(store, which, (await answererFor(store)).by),
  );
  if (which && count === 0)
    throw new UserError(
      `No conversation has the id or the caller "${which}".`,
      '"conversations" lists them.',
    );
  if (options.json) return printJson({ forgotten: count });
  print(`Forgot ${plural(count, 'conversation')}.`);
}
