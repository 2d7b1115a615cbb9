import type { Dirent } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import picomatch from 'picomatch';
import { type Memo, remembered, spend } from '../call/budget.js';
import type { Reach } from '../call/effect.js';
import { isMisread } from './paths.js';
import { workTreeOf } from './project.js';
import { trackedFiles } from './tracked.js';

const SPLITS = /[\s'"\\]/;
const MAX_REACHED = 100_000;

interface Filter {
  folder: string;
  rules: Ignore;
}

const nothing = () => undefined;

async function filterIn(folder: string): Promise<Filter[]> {
  const text = await readFile(path.join(folder, '.gitignore'), 'utf8').catch(nothing);
  return text ? [{ folder, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }] : [];
}

/** Those above the folder, outermost first. Outside a repository nothing is ignored. */
async function filtersAbove(folder: string): Promise<Filter[] | undefined> {
  const tree = workTreeOf(folder);
  if (!tree) return undefined;
  const filters: Filter[] = [];
  for (let at = folder; at !== tree; at = path.dirname(at))
    filters.unshift(...(await filterIn(path.dirname(at))));
  // A folder that is named is searched even if it is ignored.
  return filters.some((filter) => isIgnored([filter], folder, true)) ? [] : filters;
}

function isIgnored(filters: Filter[], file: string, isFolder: boolean): boolean {
  return filters.reduce((soFar, { folder, rules }) => {
    const { ignored, unignored } = rules.test(
      file.slice(folder.length + 1).replaceAll(path.sep, '/') + (isFolder ? '/' : ''),
    );
    return ignored || (soFar && !unignored);
  }, false);
}

/** As `filesReached`, once for all that judges one call. */
export function filesReachedOnce(call: { memo: Memo }, target: string, reach: Reach) {
  return remembered(call, `reach:${JSON.stringify([target, reach])}`, () => {
    spend(call, 2000);
    return filesReached(target, reach);
  });
}

/** The files that an effect on this folder extends to, by their real paths. There are none past the limit. */
export async function filesReached(
  target: string,
  reach: Reach,
): Promise<{ root: string; files: string[] } | undefined> {
  const source = await realpath(reach.from ?? target).catch(nothing);
  if (!source) return { root: target, files: [] };
  const named = reach.names ? picomatch(reach.names, { dot: true, nocase: true }) : () => true;
  const { except = [], exceptFiles = [], exceptFolders = [], evenIfSkipped = [] } = reach;
  const isExceptedFile = picomatch([...except, ...exceptFiles], { dot: true });
  const isExceptedFolder = picomatch([...except, ...exceptFolders], { dot: true });
  const isWanted = picomatch(evenIfSkipped, { dot: true, nocase: true });
  const tracked = reach.skipsTracked ? trackedFiles(source) : undefined;
  const files: string[] = [];
  const visited = new Set([source]);
  const ahead = [
    {
      folder: source,
      copy: path.resolve(target),
      above: reach.skipsIgnored ? await filtersAbove(source) : undefined,
    },
  ];
  let seen = 0;
  for (const { folder, copy, above } of ahead) {
    const entries: Dirent[] = await readdir(folder, { withFileTypes: true }).catch(() => []);
    seen += entries.length;
    if (seen > MAX_REACHED) return undefined;
    const has = (name: string) => entries.some((entry) => entry.name === name);
    // These can bring back what git ignores, and a nested repository starts afresh.
    const overrides = has('.ignore') || has('.rgignore');
    const filters =
      above && !overrides
        ? [...(has('.git') ? [] : above), ...(has('.gitignore') ? await filterIn(folder) : [])]
        : undefined;
    for (const entry of entries) {
      let file = path.join(folder, entry.name);
      let isFolder = entry.isDirectory();
      if (reach.asWords && SPLITS.test(entry.name) && (isFolder || named(entry.name))) return undefined;
      const maySkip = !isWanted(entry.name);
      if (maySkip && filters && isIgnored(filters, file, isFolder)) continue;
      if (
        maySkip &&
        reach.skipsHidden &&
        !overrides &&
        entry.name.startsWith('.') &&
        !filters?.some(({ rules }) => rules.test(entry.name).unignored)
      )
        continue;
      // A link that is not followed is still copied.
      if (entry.isSymbolicLink() && !reach.followsLinks && !reach.from) continue;
      if (entry.isSymbolicLink() && reach.followsLinks) {
        file = await realpath(file).catch(() => file);
        isFolder = (await stat(file).catch(nothing))?.isDirectory() ?? false;
      }
      if ((isFolder ? isExceptedFolder : isExceptedFile)(entry.name)) continue;
      if (isFolder && isMisread(entry.name)) return undefined;
      const placed = reach.from ? `${copy}${path.sep}${entry.name}` : file;
      if (!isFolder && named(entry.name) && !tracked?.has(file)) files.push(placed);
      // A folder that two links lead to is copied twice. The limit ends a loop of links.
      if (isFolder && (reach.from || visited.size < visited.add(file).size))
        ahead.push({ folder: file, copy: placed, above: filters });
    }
  }
  return { root: reach.from ? path.resolve(target) : source, files };
}
