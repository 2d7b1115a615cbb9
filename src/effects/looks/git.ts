import { codeOf } from '../../base/errors.js';
import type { Ground } from '../../call/effect.js';
import type { Site } from '../../call/site.js';
import { isShare } from '../paths.js';
import { isFolder, realPath, workTreeOf } from '../project.js';

/** A look went past its bound. Its message is advice for the model. */
export class CannotLook extends Error {}

/** For each call, and for each run. */
const BOUNDS = { runs: 40, seconds: 5, bytes: 32 * 1024 * 1024 };

/** A look runs none of the repository's own programs, writes nothing, and fetches nothing. */
const SETTINGS = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'core.quotePath=false',
  'diff.autoRefreshIndex=false',
  'log.showSignature=false',
  'color.ui=false',
];
const VARIABLES = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  LC_ALL: 'C',
};
/** These pass the work tree's files through the repository's filters. */
const READS_WORK_TREE = /^(?:status|diff|diff-index|diff-files)$/;

export const entriesIn = (output: string | undefined) => output?.split('\0').filter(Boolean) ?? [];

async function run(folder: string, settings: string[], args: string[]): Promise<string | undefined> {
  const [{ execFile }, { findInstalled }] = await Promise.all([
    import('node:child_process'),
    import('../../base/system/programs.js'),
  ]);
  const git = findInstalled('git');
  if (!git) throw new CannotLook('git is needed to see what it does, and was not found');
  const words = ['-C', folder, '--no-pager', ...settings.flatMap((setting) => ['-c', setting]), ...args];
  const options = {
    env: { ...process.env, ...VARIABLES },
    timeout: BOUNDS.seconds * 1000,
    maxBuffer: BOUNDS.bytes,
    windowsHide: true,
  };
  return new Promise((resolve, reject) =>
    execFile(git, words, options, (error, output) => {
      // With 1, git says that it found nothing.
      if (!error || codeOf(error) === 1) resolve(output);
      else if (typeof codeOf(error) === 'number') resolve(undefined);
      else reject(new CannotLook('it covers more of the repository than can be checked; narrow it'));
    }).stdin?.end(),
  );
}

/** Git for the looks of one call. Each question is asked once. */
export function gitFor(site: Site): Ground['git'] {
  const answers = new Map<string, Promise<string | undefined>>();

  async function filtersOff(folder: string): Promise<string[]> {
    const keys = entriesIn(await git(folder, 'config', '-z', '--name-only', '--get-regexp', '^filter\\.'));
    if (keys.some((key) => key.includes('='))) throw new CannotLook('a filter of git cannot be turned off');
    return keys.map((key) => `${key}=`);
  }

  async function ask(folder: string, args: string[]): Promise<string | undefined> {
    if (answers.size >= BOUNDS.runs)
      throw new CannotLook('it needs too many checks; split it into smaller calls');
    const filters = READS_WORK_TREE.test(args[0] ?? '') ? await filtersOff(folder) : [];
    return run(folder, [...SETTINGS, ...filters], args);
  }

  async function git(folder: string | undefined, ...args: string[]): Promise<string | undefined> {
    if (!site.local || !folder || isShare(folder) || !isFolder(folder)) return undefined;
    const real = realPath(folder);
    if (!workTreeOf(real)) return undefined;
    const key = JSON.stringify([real, args]);
    if (!answers.has(key)) answers.set(key, ask(real, args));
    return answers.get(key);
  }
  return git;
}

/** For a look whose failure has a safe meaning of its own. */
export function orUnseen(error: unknown): undefined {
  if (error instanceof CannotLook) return undefined;
  throw error;
}

/** The files that differ from the last commit, as paths from the top, each after git's two letters for its state. */
export async function statusIn({ git }: Ground, top: string | undefined, ...args: string[]) {
  const options = ['--porcelain', '-z', '--no-renames', '--ignore-submodules=all'];
  const output = await git(top, 'status', ...options, ...args);
  return entriesIn(output).map((entry) => ({ state: entry.slice(0, 2), file: entry.slice(3) }));
}
