import type { JsonObject } from '../../base/json/values.js';
import { unjudged } from '../../call/effect.js';
import type { KnownTool, ToolUse } from './description.js';
import { runsWords } from './shared.js';

/** The words after `git`. One that is `undefined` or `false` is left out. */
type Words = (args: JsonObject) => unknown[];
type AsGit = (uses: string, words: Words, free?: string) => KnownTool;

/** Describes a server's tools by the git commands that they amount to. */
export function asGitIn(folderArgument: string, folderOf: (use: ToolUse) => string | undefined): AsGit {
  return (uses, words, free) => ({
    uses: `${folderArgument} ${uses}`,
    free,
    async more(use) {
      const values = uses.split(' ').flatMap((name) => use.args[name]);
      const given = words(use.args)
        .flat()
        .filter((word) => word !== undefined && word !== null && word !== false);
      if (values.some((value) => typeof value === 'string' && value.startsWith('-')))
        use.add(unjudged('git may read a value that starts with a dash as an option'));
      await runsWords(use, ['git', ...given], folderOf(use));
    },
  });
}
