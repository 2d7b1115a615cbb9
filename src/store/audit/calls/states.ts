/** How a call stands or ended: the words for it, and the status that the record's decision would have. */
export const STATES = {
  waiting: { words: 'waiting for an answer', status: 'pending' },
  approved: { words: 'waiting for the assistant', status: 'pending' },
  running: { words: 'running', status: 'approved' },
  paused: { words: 'paused for input', status: 'approved' },
  ran: { words: 'ran', status: 'approved' },
  failed: { words: 'failed', status: 'approved' },
  cancelled: { words: 'cancelled', status: 'approved' },
  unknown: { words: 'outcome unknown', status: 'approved' },
  denied: { words: 'denied', status: 'denied' },
  deniedLate: { words: 'denied after the hold', status: 'denied' },
  refused: { words: 'denied by a rule', status: 'denied' },
  stopped: { words: 'not run', status: 'denied' },
  lapsed: { words: 'lapsed', status: 'expired' },
} as const;

export type CallState = keyof typeof STATES;

export const ALL_STATES = Object.keys(STATES) as CallState[];

/** What a state in the record may turn out to be, once the requests and the running proxies are consulted. */
export const MAY_BE: Partial<Record<CallState, CallState[]>> = {
  waiting: ['approved', 'running', 'stopped', 'lapsed'],
  approved: ['waiting', 'running', 'stopped', 'lapsed'],
  running: ['unknown'],
};
