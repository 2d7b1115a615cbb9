import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { SCRIPT } from '../../base/about.js';
import { HOME_VARIABLE, stateFolder } from '../../base/state.js';
import { variable } from '../../base/surroundings.js';

/** How a client starts the proxy, whatever its working folder and PATH. */
export interface Launcher {
  node: string;
  script: string;
  config: string;
  /** Set when the state folder is not the usual one: clients do not pass the variable on. */
  home?: string;
}

/** A name with no version in it that leads to this Node, such as a package manager's link, outlasts an upgrade. */
function stableNode(): string {
  const real = realpathSync(process.execPath);
  const folders = [
    ...(variable('PATH') ?? '').split(path.delimiter),
    '/opt/homebrew/bin',
    '/usr/local/bin',
    '/usr/bin',
  ];
  const names = folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, path.basename(process.execPath)));
  // fnm makes a folder for each shell, which goes when the shell does.
  const lasting = names.filter((name) => !/\d+\.\d+|multishells|node_modules/.test(name));
  return lasting.find((name) => existsSync(name) && realpathSync(name) === real) ?? process.execPath;
}

export function launcherFor(config: string): Launcher {
  const home = variable(HOME_VARIABLE) ? stateFolder() : undefined;
  return { node: stableNode(), script: SCRIPT, config, home };
}
