import type { Check } from '../approval/context.js';
import { type Ruling, rulingOn } from '../approval/ruling.js';
import type { Call } from '../call/call.js';
import type { Config } from '../config/load.js';
import { NO_PAST } from '../policy/past.js';
import { hookSettings } from './stages/hook-settings.js';
import { ownFiles } from './stages/own-files.js';
import { pins } from './stages/pins.js';

/** The stages that only read, and so take part in a dry run too. */
export function readingStages(config: Config): Check[] {
  return [ownFiles(config), hookSettings(config), pins(config.pins)];
}

export type DryRun = (call: Omit<Call, 'id' | 'serverId'>) => Promise<Ruling>;

/** What the gate would rule under a config. Nobody is asked, and nothing is counted or stored. */
export function dryRun(config: Config, past: Check = { pastOf: () => NO_PAST }): DryRun {
  const rules = { regime: config, stages: [...readingStages(config), past] };
  return (call) => rulingOn({ id: '', serverId: '', ...call }, rules);
}
