import { acceptChanges, type ChangedTool, countPins, listChanges } from '../../approval/stages/pins/pins.js';
import { UserError } from '../../base/errors.js';
import { plural, visibleLine } from '../../base/text/visible.js';
import { AT_THE_TERMINAL } from '../../inbox/requests/answers.js';
import { type CommonOptions, withStore } from './context.js';
import { print, printDiff, printJson } from './output.js';

function printChange({ server, tool, diff, refused }: ChangedTool): void {
  print(`\n${visibleLine(`${server}/${tool}`)} changed${refused ? ', and was refused' : ''}:`);
  printDiff(diff);
}

export async function pins(options: CommonOptions): Promise<void> {
  const [counts, changes] = await withStore(options, (store) =>
    Promise.all([countPins(store), listChanges(store)]),
  );
  const servers = counts.map((count) => ({
    ...count,
    changed: changes.filter(({ server }) => server === count.server),
  }));
  if (options.json) return printJson(servers);
  if (servers.length === 0) return print('No tool has been seen yet.');
  for (const { server, tools, changed } of servers)
    print(`${visibleLine(server)}: ${plural(tools, 'tool')} pinned, ${changed.length} changed`);
  changes.forEach(printChange);
  if (changes.length > 0) print('\nAccept an update with: pins accept SERVER');
}

export function accept(server: string | undefined, options: CommonOptions): Promise<void> {
  return withStore(options, async (store) => {
    const all = (await listChanges(store)).filter(
      (change) => server === undefined || change.server === server,
    );
    // What was refused does not come in along with something else.
    const changes = all.every(({ refused }) => refused) ? all : all.filter(({ refused }) => !refused);
    const servers = [...new Set(changes.map((change) => change.server))];
    const [only, other] = servers;
    if (!only)
      throw new UserError(
        `No tool${server ? ` of "${server}"` : ''} has changed.`,
        '"pins" lists the servers.',
      );
    if (other)
      throw new UserError('More than one server has changed.', `Name one of: ${servers.join(', ')}.`);
    changes.forEach(printChange);
    const digests = changes.map(({ digest }) => digest);
    const count = await acceptChanges(store, only, digests, AT_THE_TERMINAL.by);
    print(`\nAccepted ${plural(count, 'change')}.`);
  });
}
