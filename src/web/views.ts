import type { Card } from '../inbox/card.js';
import type { Grant } from '../inbox/grants.js';
import type { ChangedTool } from '../inbox/pins.js';

// What the page is sent. Arguments travel as text, since the page's JSON.parse would round large numbers.

export interface RequestView {
  id: string;
  revision: number;
  caller: string;
  server: string;
  tool: string;
  description?: string;
  reason: string;
  card: Card;
  argumentsText: string;
  edited: boolean;
  rememberable: boolean;
  /** The narrow grant on offer, in words. */
  narrow?: string;
  /** Present where several people, or named ones, must allow. */
  quorum?: { needs: string; allowedBy: string[]; allowedByYou: boolean };
  /** Why this approver cannot answer it. */
  objection?: string;
}

export interface RequestState {
  id: string;
  status: string;
  expiresAt: number;
  /** Changes whenever its view does. */
  version: string;
}

export interface InboxState {
  now: number;
  approver?: string;
  requests: RequestState[];
  grants: Grant[];
  changes: ChangedTool[];
  notices: string[];
}
