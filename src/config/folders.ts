import path from 'node:path';
import { isWithin, projectAt, realPath, workTreeOf } from '../effects/project.js';
import type { ServerKind } from '../effects/servers/recognise.js';
import { expandHome } from '../system/home.js';

interface Launch {
  command: string;
  args: string[];
  cwd: string;
  /** Whether a client started it, and so chose its working folder. */
  inherits: boolean;
}

/** The folders that the filesystem server is started on. */
export function servedFolders(
  { command, args, cwd }: Launch,
  known: ServerKind | null,
): string[] | undefined {
  if (known !== 'filesystem') return undefined;
  const words = [command, ...args];
  const own = words.findIndex((word) => /server-filesystem/i.test(word));
  return words.slice(own + 1).map((word) => path.resolve(cwd, expandHome(word)));
}

/** Only git tells a project from any other folder. A repository of the whole home folder tells nothing. */
export function isInWorkTree(folder: string): boolean {
  const tree = workTreeOf(realPath(folder));
  return tree !== undefined && projectAt(tree, true) !== undefined;
}

/** The work tree in which a client started the server, or for the filesystem server one that it serves. */
export function projectByLaunch({ cwd, inherits }: Launch, folders: string[] = []): string | undefined {
  const tree = inherits ? workTreeOf(cwd) : undefined;
  const isServed = folders.some((folder) => tree && isWithin(realPath(folder), realPath(tree)));
  const start = isServed ? tree : (folders[0] ?? tree);
  return start && isInWorkTree(start) ? start : undefined;
}
