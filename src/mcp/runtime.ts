import type { Runtime as Shared } from '../approval/runtime.js';
import type { Tool } from '../call/tool.js';
import type { Telemetry } from './telemetry.js';

/** With what only this door needs. */
export interface Runtime extends Shared {
  readonly telemetry: Telemetry;
  readonly localTools: Tool[];
  /** Whether clients are offered the tool that resumes a waiting call. */
  readonly canResume: boolean;
}
