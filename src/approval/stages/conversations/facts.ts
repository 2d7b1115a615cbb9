import { clock } from '../../../base/time.js';

/** Whose conversation it is. Without `conversation` it is the caller's calls until they go quiet. */
export interface Party {
  caller?: string;
  conversation?: string;
}

/** One thing that is known of a conversation: a label, or the digest of a destination. */
export interface Fact {
  name: string;
  /** The call that it came from, in words. */
  source: string;
  time: number;
}

export interface Facts {
  /** The oldest fact of each name, where there is one. */
  find(party: Party, names: string[]): Promise<Fact[]>;
  /** Also keeps the conversation from going quiet. */
  add(party: Party, names: string[], source: string): Promise<void>;
}

export const LABEL = 'label:';
/** For each conversation. Labels are always kept, and past it a destination is not known. */
export const MAX_DIGESTS = 50_000;

/** For a dry run, which stores nothing. */
export class FactsInMemory implements Facts {
  readonly #conversations = new Map<string, Map<string, Fact>>();

  #of({ caller, conversation }: Party): Map<string, Fact> {
    const id = conversation ?? caller ?? '';
    const facts = this.#conversations.get(id) ?? new Map<string, Fact>();
    this.#conversations.set(id, facts);
    return facts;
  }

  async find(party: Party, names: string[]): Promise<Fact[]> {
    return names.flatMap((name) => this.#of(party).get(name) ?? []);
  }

  async add(party: Party, names: string[], source: string): Promise<void> {
    const facts = this.#of(party);
    for (const name of names) if (!facts.has(name)) facts.set(name, { name, source, time: clock.now() });
  }
}
