import type { Store } from '../store/store.js';
import { storedTallies } from '../store/tallies.js';
import type { Facts } from './grounds.js';
import { Limits } from './limits.js';
import { Conversation } from './stages/conversations/conversation.js';
import { StoredFacts } from './stages/conversations/stored.js';

/** What all processes know together. */
export function factsIn(store: Store): Facts & { conversations: StoredFacts } {
  const conversations = new StoredFacts(store);
  return {
    conversations,
    limits: new Limits(storedTallies(store)),
    pastOf: (call) => new Conversation(conversations, call),
  };
}
