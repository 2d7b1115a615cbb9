import type { JsonObject } from '../base/json/values.js';
import type { Effect } from '../call/effect.js';

/** What a call's conversation has been through. */
export interface Past {
  labels(): Promise<string[]>;
  /** Whether all that an effect goes to is known. There is no answer for one with no destination. */
  knows(effect: Effect, args: JsonObject, remotes?: string[]): Promise<boolean | undefined>;
  /** For a card: how it got its labels, and where these effects' destinations came from. */
  explain?(effects: Effect[], args: JsonObject, remotes?: string[]): Promise<string[]>;
}

/** For a call that is judged apart from any conversation. */
export const NO_PAST: Past = { labels: async () => [], knows: async ({ known }) => known };
