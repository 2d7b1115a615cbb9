import { Conversation } from '../conversations/conversation.js';
import { StoredFacts } from '../conversations/stored.js';
import type { Store } from '../store/store.js';
import { storedTallies } from '../store/tallies.js';
import { Limits } from './limits.js';
import type { Facts } from './setting.js';

/** What all processes know together. */
export function factsIn(store: Store): Facts & { conversations: StoredFacts } {
  const conversations = new StoredFacts(store);
  return {
    conversations,
    limits: new Limits(storedTallies(store)),
    pastOf: (call) => new Conversation(conversations, call),
  };
}
