import { SCRIPT } from '../../about.js';
import type { Check } from '../../approval/context.js';
import type { Config } from '../../config/load.js';
import { stateFolder } from '../../config/state.js';
import { builtInRules } from '../../policy/built-in.js';

/** Keeps an agent away from its own approvals. */
export function ownFiles({ file, inbox }: Config): Check {
  const scan = builtInRules({
    stateFolder: stateFolder(),
    script: SCRIPT,
    configFile: file,
    inboxPort: inbox.port,
    inboxUrl: inbox.publicUrl,
  });
  return { findings: ({ arguments: args, site, memo }) => scan(args, site, memo) };
}
