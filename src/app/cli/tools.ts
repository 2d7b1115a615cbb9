import { UsageError } from '../../base/errors.js';
import { didYouMean } from '../../base/text/nearest.js';
import { plural, shorten, visibleLine } from '../../base/text/visible.js';
import { divisionsOf, patternMatches, splitLabel, wildcardMatches } from '../../call/patterns.js';
import { labelOf } from '../../call/tool.js';
import { AT_THE_TERMINAL } from '../../inbox/requests/answers.js';
import { CHOICES } from '../../policy/choices.js';
import { toolPattern } from '../../policy/schema.js';
import { type Listing, listingsOf } from '../../store/listings.js';
import type { Store } from '../../store/store.js';
import type { PlanView, ToolRow } from '../../web/tool-views.js';
import { GROUPS, groupsOf, guessInWords, usageInWords } from '../../web/tool-words.js';
import { editConfig } from '../config/edit.js';
import type { Config } from '../config/load.js';
import { siteOf } from '../config/sites.js';
import { examineClients } from '../setup/doctor/clients.js';
import { planFor, wishFor } from '../tools/plan.js';
import { reportOn } from '../tools/report.js';
import { draftOf } from '../tools/tab.js';
import { type CommonOptions, configFor, fileToEdit, withStore } from './context.js';
import { requireYes } from './offers.js';
import { isInteractive, paint, print, printJson, printTable, remark } from './output.js';
import { inspectAll } from './starting.js';

interface SetOptions extends CommonOptions {
  dryRun?: boolean;
  yes?: boolean;
}

/** Starts the wanted servers that the config or a client names, and gives all that is known of any. */
async function freshListings(
  config: Config,
  store: Store,
  isWanted: (server: string) => boolean,
  json?: boolean,
) {
  const specs = [...config.servers, ...(await examineClients(config)).wrapped].filter(({ name }) =>
    isWanted(name),
  );
  for (const { spec, error } of await inspectAll(config, store, specs, json)) {
    if (error) remark(`The server "${spec.name}" did not start: ${error}`);
  }
  return listingsOf(store, config.home);
}

function printServer(server: string, rows: ToolRow[], withArguments: boolean): void {
  print(`${paint('bold', visibleLine(server))}: ${plural(rows.length, 'tool')}`);
  for (const [group, tools] of groupsOf(rows)) {
    print(`  ${GROUPS[group]}`);
    const cells = tools.map((row) => [
      row.hidden ? 'hidden' : row.verdict,
      withArguments ? `${row.tool}(${shorten(row.arguments.join(', '), 60)})` : row.tool,
      [row.mark && `[${row.mark}]`, row.guess && '[guess]', row.why, usageInWords(row)]
        .filter(Boolean)
        .join(' '),
    ]);
    printTable(cells, '    ');
  }
}

export async function list(server: string | undefined, options: CommonOptions): Promise<void> {
  await withStore(await configFor(options, true), async (store, config) => {
    const isWanted = (name: string) => (server ?? name) === name;
    const all = await freshListings(config, store, isWanted, options.json);
    const listings = all.filter((listing) => isWanted(listing.server));
    if (server && listings.length === 0) {
      const names = [...config.servers.map(({ name }) => name), ...all.map((listing) => listing.server)];
      throw new UsageError(
        `No server "${server}" has listed its tools.`,
        didYouMean(
          server,
          names.filter((name) => name !== server),
        ) ?? '"tools" lists them all.',
      );
    }
    const { tools } = await reportOn(config, store, listings);
    if (options.json) return printJson(tools.map(({ pattern, chosen, ...row }) => row));
    if (listings.length === 0) return print('No server has listed its tools yet. "wrap" lists your clients.');
    for (const name of new Set(listings.map((listing) => listing.server).sort()))
      printServer(
        name,
        tools.filter((row) => row.server === name),
        server !== undefined,
      );
    if (tools.some(({ guess }) => guess)) print(`\n[guess]: ${guessInWords}`);
    print('\nTo change one: tools set SERVER/TOOL allow|ask|deny|hide|reset');
  });
}

export function printPlan({ adds, removes, guessed, stillWins, differences, compared }: PlanView): void {
  for (const { words } of removes) print(`${paint('red', '-')} ${visibleLine(words)}`);
  for (const { words } of adds) print(`${paint('green', '+')} ${visibleLine(words)}`);
  if (guessed.length > 0)
    print(
      paint(
        'yellow',
        visibleLine(`These are not described, and would run on a guess: ${guessed.join(', ')}.`),
      ),
    );
  for (const line of stillWins) print(paint('yellow', visibleLine(line)));
  if (differences.length > 0) print(`In ${compared}:`);
  for (const line of differences) print(`  ${visibleLine(line)}`);
}

/** A client's own tool, or one of a server that has not started, is known by its name alone. */
function unlisted(config: Config, pattern: string, listings: Listing[]): Listing[] {
  const tool = {
    ...splitLabel(
      pattern,
      listings.map(({ server }) => server),
    ),
    inputSchema: {},
  };
  return labelOf(tool).includes('*')
    ? []
    : [{ server: tool.server, site: siteOf(config, tool.server), tools: [tool], since: [] }];
}

export async function set(pattern: string, typed: string, options: SetOptions): Promise<void> {
  const choice = CHOICES.find((one) => one === typed);
  if (!choice) throw new UsageError(`"${typed}" is not a choice.`, `Give one of: ${CHOICES.join(', ')}.`);
  const [fault] = toolPattern().safeParse(pattern).error?.issues ?? [];
  if (fault) throw new UsageError(`${fault.message}.`);
  await withStore(await configFor(options, true), async (store, loaded) => {
    const toolsIn = (listings: Listing[]) => listings.flatMap(({ tools }) => tools);
    const isListed = (listings: Listing[]) => toolsIn(listings).some((tool) => patternMatches(pattern, tool));
    const mayHave = (server: string) =>
      divisionsOf(pattern).some((part) => wildcardMatches(part.server, server));
    const known = await listingsOf(store, loaded.home);
    const listings =
      choice !== 'recommended' && isListed(known) ? known : await freshListings(loaded, store, mayHave);
    if (listings.some(({ server }) => server === pattern))
      throw new UsageError(
        `"${pattern}" is a server, not a tool.`,
        `Write "${pattern}/*" for all its tools.`,
      );
    if (!isListed(listings))
      remark(
        `No tool that has been listed matches "${pattern}". ${didYouMean(pattern, toolsIn(listings).map(labelOf)) ?? ''}`,
      );

    const draft = await draftOf(loaded);
    const meant =
      isListed(listings) || choice === 'recommended' ? listings : unlisted(draft.config, pattern, listings);
    const wish = wishFor(draft.config, meant, choice, [pattern]);
    const plan = await planFor(store, draft, wish);
    printPlan(plan);
    if (plan.adds.length + plan.removes.length === 0) return print('Nothing to change.');
    if (options.dryRun) return print('This was a dry run: nothing was written.');
    if (choice === 'recommended' && isInteractive() && !options.yes) await requireYes('Write these rules?');
    const file = fileToEdit(loaded);
    // What is only added needs no other text to stand on.
    await editConfig(
      store,
      file,
      wish.edit,
      { by: AT_THE_TERMINAL.by },
      plan.removes.length > 0 ? draft.text : undefined,
    );
    print(visibleLine(`Changed ${file}.`));
  });
}
