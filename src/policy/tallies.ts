import { clock } from '../base/time.js';

/** What one call took of one rule's limit. */
export interface Tally {
  /** The caller and the rule as it was then written. */
  counter: string;
  /** That rule without its limit. */
  scope: string;
  caller: string;
  /** Where that rule was written. */
  home: string;
  server: string;
  tool: string;
  call_id: string;
  /** 1 if it counts towards `calls`. */
  counts: number;
  /** The argument that was added up, and its amount in units of 10^-18. */
  sum: string;
  amount: string;
  time: number;
  expires_at: number;
}

/** The tallies of a caller or of these counters, from after a time. */
export interface Span {
  caller: string;
  counters: string[];
  since: number;
}

export interface Tallies {
  within(span: Span): Promise<Tally[]>;
  /** Adds them if those that are there leave room. No other call comes in between. */
  addIf(span: Span, hasRoom: (there: Tally[]) => boolean, added: Tally[]): Promise<boolean>;
  remove(callId: string): Promise<void>;
}

/** For a strategy that is used with no proxy, and so with no store. */
export function talliesInMemory(): Tallies {
  let all: Tally[] = [];
  const within = ({ caller, since }: Span) =>
    all.filter((tally) => tally.caller === caller && tally.time > since);
  return {
    within: async (span) => within(span),
    async addIf(span, hasRoom, added) {
      if (!hasRoom(within(span))) return false;
      all = [...all.filter(({ expires_at }) => expires_at > clock.now()), ...added];
      return true;
    },
    async remove(callId) {
      all = all.filter(({ call_id }) => call_id !== callId);
    },
  };
}
