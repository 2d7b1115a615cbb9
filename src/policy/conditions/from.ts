import path from 'node:path';
import { type Condition, Doubt } from '../../call/condition.js';
import { wildcardMatches } from '../../call/patterns.js';
import type { Project } from '../../call/site.js';
import { destinationOf, isWithin, projectOf } from '../../effects/project.js';

const UNKNOWN = new Doubt('run it in a folder that is named with literal words');

/** From the top of its work tree, so that it is the same in each. Outside the project it is absolute. */
export function folderAsNamed(folder: string, project?: Project): string {
  const real = destinationOf(folder);
  const [top] = (project?.folders ?? [])
    .map((own) => destinationOf(own))
    .filter((own) => isWithin(own, real))
    .sort((a, b) => b.length - a.length);
  const below = top && path.relative(top, real).replaceAll(path.sep, '/');
  return below === undefined ? real : below.replace(/^\.\w+\/worktrees\/[^/]+\/?/, '') || '.';
}

export function from(patterns: string[]): Condition {
  return {
    sparesTarget: true,
    test(_item, reading) {
      const folder = reading.effect?.folder;
      if (!folder) return UNKNOWN;
      const name = folderAsNamed(folder, projectOf(reading));
      return patterns.some((pattern) => wildcardMatches(pattern, name));
    },
  };
}
