import type { Inbox } from '../inbox/requests/inbox.js';
import type { AuditRecorder } from '../store/audit/recorder.js';
import type { Leases } from '../store/leases.js';
import type { Store } from '../store/store.js';
import type { factsIn } from './facts.js';
import type { Gate } from './gate.js';
import type { Settings } from './settings.js';

/** What all doors of one process share. A reload replaces the config, so it is read at each use. */
export interface Runtime extends Inbox {
  readonly config: Settings;
  readonly gate: Gate;
  readonly store: Store;
  readonly leases: Leases;
  readonly recorder: AuditRecorder;
  readonly facts: ReturnType<typeof factsIn>;
  onReload(listener: () => void): () => void;
  beginDraining(): void;
}
