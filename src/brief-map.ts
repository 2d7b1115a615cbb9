/**
 * A map whose entries last no longer than a call. V8 makes each new table of an old map among its old objects, where the
 * last one keeps what it held alive until a full collection. So this starts afresh whenever it is empty.
 */
export class BriefMap<Key, Value> {
  #map = new Map<Key, Value>();

  get size(): number {
    return this.#map.size;
  }

  has(key: Key): boolean {
    return this.#map.has(key);
  }

  get(key: Key): Value | undefined {
    return this.#map.get(key);
  }

  set(key: Key, value: Value): void {
    this.#map.set(key, value);
  }

  delete(key: Key): boolean {
    const had = this.#map.delete(key);
    if (had && this.#map.size === 0) this.#map = new Map();
    return had;
  }

  values(): Value[] {
    return [...this.#map.values()];
  }
}
