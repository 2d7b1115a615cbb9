import { existsSync } from 'node:fs';
import path from 'node:path';
import { adviceOf } from '../../../base/errors.js';
import { workingFolder } from '../../../base/surroundings.js';
import { THIS_MACHINE } from '../../../call/call.js';
import { clientNamed, existingFiles } from '../../../clients/files/clients.js';
import { HOOKABLE, type Hookable } from '../../../clients/hookable.js';
import { failingOpenIn, installedIn, settingsOf } from '../../../clients/installed.js';
import { knownTool } from '../../../effects/catalog/index.js';
import { lastRuns } from '../../../hooks/project.js';
import type { Store } from '../../../store/store.js';
import type { Config } from '../../config/load.js';
import { launcherIn } from '../hooks/command.js';
import { hiddenPlaces, textOf, whyNotStarting } from '../hooks/sandbox.js';
import { type Problem, usesOtherConfig } from './problem.js';

export interface HookReport {
  client: string;
  file: string;
  installed: boolean;
  /** It is installed, and nothing is known to keep it from running. */
  guarded: boolean;
  lastRan?: string;
  unseen: string;
  /** Whether code that cannot be read runs in a sandbox, and if not, why. */
  confined: boolean;
  unconfinedBecause?: string;
}

async function faultsOf(client: Hookable, config: Config): Promise<Problem[] | undefined> {
  const root = settingsOf(client);
  const commands = installedIn(root, client);
  if (commands.size === 0) return undefined;
  const what = `${clientNamed(client.name).title}'s hook`;
  const error = (fault: string, fix = `Run: wrap ${client.name} --hooks`): Problem => ({
    level: 'error',
    message: `${what} ${fault}`,
    fix,
  });
  const problems: Problem[] = [];
  const missing = Object.keys(client.events).filter((event) => !commands.has(event));
  if (missing.length > 0) problems.push(error(`is not installed for ${missing.join(', ')}.`));
  const open = failingOpenIn(root, client);
  if (open.length > 0) {
    const needed = JSON.stringify(client.settings.failClosed).slice(1, -1).replace(':', ': ');
    const fault = `lacks ${needed} for ${open.join(', ')}, so a call runs if the hook is late.`;
    problems.push({ ...error(fault), level: 'warning' });
  }
  if (client.settings.isOff?.(root))
    problems.push(error('is turned off.', `Turn hooks on in ${client.settings.file()}.`));
  for (const command of new Set(commands.values())) {
    const { node, script, config: file } = launcherIn(command);
    for (const gone of [node, script].filter((one) => one && path.isAbsolute(one) && !existsSync(one)))
      problems.push(error(`starts with ${gone}, which has moved or gone, so every call is blocked.`));
    if (file && file !== config.file) problems.push(await usesOtherConfig(what, file));
  }
  return problems;
}

/** As things are for a conversation that begins in the working folder. */
async function whyUnconfined(
  { name, sandbox, settings }: Hookable,
  config: Config,
): Promise<string | undefined> {
  const [live, setUp] = [await sandbox?.(), await settings.sandbox?.()];
  if (!live || !setUp) return 'it has no sandbox that a hook can rely on.';
  if (!config.written.sandboxed?.some((one) => one === name))
    return `its sandbox is not set up. "wrap ${name} --hooks --sandbox" does that.`;
  if (!config.sandboxed?.includes(name)) return 'only the preset "coding" leaves code to a sandbox.';
  const obstacle = live.obstacle({ local: true, cwd: workingFolder(), project: workingFolder() });
  if (obstacle) return `${obstacle}.`;
  if (!setUp.isSetUp(textOf(setUp))) return `${setUp.file()} no longer hides your credentials.`;
  const fault = whyNotStarting(setUp);
  return fault && `its sandbox cannot start. ${fault}`;
}

/** For each client on this machine: whether its own tools are guarded, and what is wrong with its hook. */
export async function examineHooks(
  config: Config,
  store: Store,
): Promise<{ hooks: HookReport[]; problems: Problem[] }> {
  const runs = await lastRuns(store);
  const hooks: HookReport[] = [];
  const problems: Problem[] = [];
  for (const client of HOOKABLE) {
    const { name, settings } = client;
    const { title } = clientNamed(name);
    const file = settings.file();
    if (!existsSync(file) && existingFiles(clientNamed(name)).length === 0) continue;
    const faults = await faultsOf(client, config).catch((error) => {
      problems.push({ level: 'warning', message: adviceOf(error) });
      return undefined;
    });
    const ran = runs.get(name);
    if (faults && !ran)
      problems.push({
        level: 'warning',
        message: `${title}'s hook has not run yet.`,
        fix: `Restart it, and send a prompt. ${settings.afterwards ?? ''}`.trim(),
      });
    problems.push(...(faults ?? []));
    const unconfinedBecause = await whyUnconfined(client, config).catch(adviceOf);
    if (unconfinedBecause && config.written.sandboxed?.some((one) => one === name))
      problems.push({
        level: 'warning',
        message: `${title}'s code is not confined here: ${unconfinedBecause}`,
        fix: `Mend that, or run: wrap ${name} --hooks --sandbox`,
      });
    const sandbox = faults && !unconfinedBecause ? await settings.sandbox?.() : undefined;
    const shown = sandbox?.shown(textOf(sandbox), hiddenPlaces()) ?? [];
    if (shown.length > 0)
      problems.push({
        level: 'warning',
        message: `Code in ${title}'s sandbox can read ${shown.join(', ')}.`,
        fix: `Run: wrap ${name} --hooks --sandbox`,
      });
    hooks.push({
      client: name,
      file,
      installed: faults !== undefined,
      guarded: ran !== undefined && faults?.every(({ level }) => level !== 'error') === true,
      lastRan: ran ? new Date(ran).toISOString() : undefined,
      unseen: settings.unseen,
      confined: unconfinedBecause === undefined,
      unconfinedBecause,
    });
  }
  return { hooks, problems };
}

/** The hooked clients whose own tools these patterns may name. No client lists its tools for us. */
export function clientsMeantBy(patterns: string[], hooks: HookReport[]): string[] {
  const names = (server: string, name: string) =>
    name === '*' ||
    name.startsWith(`${server}/`) ||
    knownTool({ server, name: name.replace('*/', '') }, THIS_MACHINE);
  return hooks
    .filter(({ client, installed }) => installed && patterns.some((pattern) => names(client, pattern)))
    .map(({ client }) => client);
}
