import { createHash } from 'node:crypto';

/** The same seed gives the same draws, on any machine. */
export class Random {
  #draws = 0;

  constructor(seed) {
    this.seed = seed;
  }

  below(limit) {
    return (
      createHash('sha256')
        .update(`${this.seed}:${this.#draws++}`)
        .digest()
        .readUInt32BE() % limit
    );
  }

  oneIn(count) {
    return this.below(count) === 0;
  }

  /** From 0 to just under 1. */
  share() {
    return this.below(1000) / 1000;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  shuffle(items) {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }

  /** Deals `[count, card]` pairs for ever. Each card comes once at the start, so a short campaign misses none. */
  *deal(cards) {
    yield* this.shuffle(cards.map(([, card]) => card));
    for (;;) yield* this.shuffle(cards.flatMap(([count, card]) => Array(count).fill(card)));
  }
}
