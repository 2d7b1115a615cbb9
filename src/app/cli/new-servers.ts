// What `wrap` says and offers about the servers that it has just wrapped.
import { visibleLine } from '../../base/text/visible.js';
import type { ServerSpec } from '../../call/server.js';
import type { ClientEntry } from '../../clients/files/document.js';
import { AT_THE_TERMINAL } from '../../inbox/requests/answers.js';
import { listingsOf } from '../../store/listings.js';
import { RECOMMENDED } from '../../web/tool-words.js';
import { editConfig } from '../config/edit.js';
import type { Config } from '../config/load.js';
import { specOf } from '../setup/survey.js';
import { planFor, wishFor } from '../tools/plan.js';
import { draftOf } from '../tools/tab.js';
import { withStore } from './context.js';
import { chooseSome } from './offers.js';
import { print, remark } from './output.js';
import { inspectAll } from './starting.js';
import { printPlan } from './tools.js';

/** Those that have never listed their tools. A project's entry may have come with a repository, so only its client starts it. */
export async function unseenAmong(entries: ClientEntry[], config: Config): Promise<ServerSpec[]> {
  const listings = await withStore(config, (store) => listingsOf(store, config.home));
  return entries
    .filter(({ project }) => !project)
    .map((entry) => specOf(entry, config))
    .filter(({ name }) => !listings.some(({ server }) => server === name));
}

/** Under `coding`, the project is where changes run unasked. */
export function printProjects(entries: ClientEntry[], config: Config): void {
  for (const entry of entries) {
    const { name, site, folders: [folder] = [] } = specOf(entry, config);
    const project = site.baseDir ?? site.project ?? entry.project;
    if (project && site.local) print(visibleLine(`The project of "${name}" is taken to be ${project}.`));
    else if (folder)
      print(
        visibleLine(
          `"${name}" has no project, as ${folder} is not a git repository. So a preset asks before any change there.`,
        ),
      );
  }
}

export async function offerRules(loaded: Config, servers: ServerSpec[]): Promise<void> {
  await withStore(loaded, async (store) => {
    for (const { spec, error } of await inspectAll(loaded, store, servers))
      if (error) remark(`The server "${spec.name}" did not start: ${error}`);
    const [draft, listings] = [await draftOf(loaded), await listingsOf(store, loaded.home)];
    const wishOn = (names: string[]) =>
      wishFor(
        draft.config,
        listings,
        'recommended',
        names.map((name) => `${name}/*`),
      );
    const names = [...new Set(servers.map(({ name }) => name))].filter(
      (name) => wishOn([name]).edit.added?.length,
    );
    if (names.length === 0) return;
    print(`\nRecommended rules (${RECOMMENDED}):`);
    printPlan(await planFor(store, draft, wishOn(names)));
    const ticked = await chooseSome({
      message: 'Add them for these servers?',
      options: names.map((value) => ({ value, label: visibleLine(value) })),
      initialValues: names,
    });
    if (ticked.length === 0) return print('No rule was added.');
    await editConfig(store, loaded.file ?? '', wishOn(ticked).edit, { by: AT_THE_TERMINAL.by });
    print(visibleLine(`Added them to ${loaded.file}.`));
  });
}
