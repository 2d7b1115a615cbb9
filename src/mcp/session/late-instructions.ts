import type { JsonObject } from '../../base/json/values.js';
import type { Upstream } from '../upstream/upstream.js';

/** A client reads instructions only in its handshake. Those of a server that was not up by then go with a result. */
export class LateInstructions {
  /** By server name. There are none for a client that has not asked for instructions. */
  #told?: Set<string>;
  readonly #toldBesideData = new Set<string>();

  /** Only the first handshake counts, as several clients may share a session. */
  noteHandshake(upstreams: Upstream[]): void {
    this.#told ??= new Set(upstreams.filter(({ greeting }) => greeting).map(({ spec }) => spec.name));
  }

  addTo(result: JsonObject, { spec: { name }, greeting }: Upstream): JsonObject {
    const { content, structuredContent } = result;
    if (!this.#told || this.#told.has(name) || !greeting?.instructions || !Array.isArray(content))
      return result;
    // Claude Code hides the text of a result that has structured content, so the first result without it repeats them.
    const told = structuredContent === undefined ? this.#told : this.#toldBesideData;
    if (told.has(name)) return result;
    told.add(name);
    const text = `The server "${name}" gives these instructions for its tools:\n\n${greeting.instructions}`;
    return { ...result, content: [...content, { type: 'text', text }] };
  }
}
