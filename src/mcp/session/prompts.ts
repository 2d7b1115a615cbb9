import type { JsonObject } from '../../base/json/values.js';
import { shorten } from '../../base/text/visible.js';
import type { Exchange } from '../rpc/exchange.js';
import { rpcError } from '../rpc/messages.js';
import type { Upstream } from '../upstream/upstream.js';
import { listEach } from './lists.js';
import { exposeNames } from './names.js';

interface Owned {
  server: string;
  name: string;
  upstream: Upstream;
  prompt: JsonObject;
}

/** Merges the servers' prompts, named as their tools are. */
export class Prompts {
  #known = new Map<string, Owned>();

  constructor(private readonly upstreams: () => Upstream[]) {}

  async list(exchange?: Exchange): Promise<JsonObject> {
    const lists = await listEach(this.upstreams(), 'prompts/list', exchange);
    const items = lists.flatMap(([upstream, prompts]) =>
      prompts.map((prompt) => ({ server: upstream.spec.name, name: String(prompt.name), upstream, prompt })),
    );
    this.#known = exposeNames(
      items,
      this.upstreams().map(({ spec }) => spec),
    );
    return { prompts: [...this.#known].map(([name, { prompt }]) => ({ ...prompt, name })) };
  }

  async ownerOf(exposed: unknown): Promise<Owned> {
    const name = String(exposed);
    const known = this.#known.get(name);
    if (known && this.upstreams().includes(known.upstream)) return known;
    await this.list();
    const owner = this.#known.get(name);
    if (!owner) throw rpcError('invalidParams', `Unknown prompt: ${shorten(name, 200)}`);
    return owner;
  }
}
