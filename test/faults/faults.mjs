import { killProxy, killUpstream, saveBrokenConfig, saveGoodConfig, stopProxy } from './process-faults.mjs';
import {
  failAudit,
  failNewRequests,
  failRequestChanges,
  lockBriefly,
  lockUntilRefused,
} from './store-faults.mjs';

/**
 * A lane starts a fault every so many calls. Faults of one lane follow each other, and those of different
 * lanes overlap. Saves share a lane with restarts because a proxy rightly refuses to start on a broken config.
 */
export const LANES = [
  {
    every: 70,
    faults: {
      'proxy killed': { weight: 4, inflict: killProxy },
      'proxy stopped': { weight: 1, inflict: stopProxy },
      'upstream killed': { weight: 3, inflict: killUpstream },
      'good save': { weight: 3, inflict: saveGoodConfig },
      'broken save': { weight: 1, inflict: saveBrokenConfig },
    },
  },
  {
    every: 100,
    faults: {
      'audit unwritable': { weight: 4, inflict: failAudit },
      'requests cannot open': { weight: 2, inflict: failNewRequests },
      'requests cannot change': { weight: 4, inflict: failRequestChanges },
      'store locked briefly': { weight: 4, inflict: lockBriefly },
      'store locked for long': { weight: 1, inflict: lockUntilRefused },
    },
  },
];
