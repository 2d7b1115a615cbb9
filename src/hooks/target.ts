import type { Call } from '../call/call.js';
import type { Conversation } from './project.js';

export interface Place extends Conversation {
  cwd: string;
  project: string;
}

export type Target = Pick<Call, 'tool' | 'serverId' | 'site'>;
