import { asObject, asString, type JsonObject } from '../../base/json/values.js';
import { wildcardMatches } from '../../call/patterns.js';
import type { Exchange } from '../rpc/exchange.js';
import { rpcError } from '../rpc/messages.js';
import { metaOf } from '../rpc/protocol.js';
import type { Upstream } from '../upstream/upstream.js';
import { LISTS, listEach } from './lists.js';

const RESOURCE_LISTS = ['resources/list', 'resources/templates/list', 'skills/list'] as const;
type ResourceList = (typeof RESOURCE_LISTS)[number];

const asFolder = (uri: string) => (uri.endsWith('/') ? uri : `${uri}/`);

/** Merges the servers' resources, and finds whose a URI is. URIs are never rewritten: results and apps refer to them. */
export class Resources {
  readonly #known = new Map<ResourceList, [Upstream, JsonObject[]][]>();
  readonly #subscriptions = new Map<string, { upstream: Upstream; count: number }>();

  constructor(private readonly upstreams: () => Upstream[]) {}

  async list(method: ResourceList, exchange?: Exchange): Promise<JsonObject> {
    const { field, key } = LISTS[method];
    const lists = await listEach(this.upstreams(), method, exchange);
    this.#known.set(method, lists);
    const items = new Map<unknown, JsonObject>();
    for (const item of lists.flatMap(([, listed]) => listed))
      if (!items.has(item[key])) items.set(item[key], item);
    return { [field]: [...items.values()] };
  }

  #claimants(uri: string): Upstream[] {
    const having = (method: ResourceList, fits: (item: JsonObject) => boolean) =>
      (this.#known.get(method) ?? []).filter(([, items]) => items.some(fits)).map(([upstream]) => upstream);
    const fitsTemplate = ({ uriTemplate }: JsonObject) =>
      uriTemplate === uri || wildcardMatches(String(uriTemplate).replace(/\{[^{}]*\}/g, '*'), uri);
    const showsIt = (tool: JsonObject) =>
      (asObject(metaOf(tool).ui).resourceUri ?? metaOf(tool)['ui/resourceUri']) === uri;
    // No list has a folder, or need have a skill's other files. A skill's URI is that of its SKILL.md.
    const isInIt = (item: JsonObject) => String(item.uri).startsWith(asFolder(uri));
    const holdsIt = (skill: JsonObject) =>
      asFolder(uri).startsWith(String(skill.uri).replace(/(?<=\/)SKILL\.md$/, ''));
    return [
      ...having('resources/list', (item) => item.uri === uri),
      ...this.upstreams().filter(({ memory }) => memory.known.tools?.some(showsIt)),
      ...having('skills/list', holdsIt),
      ...having('resources/templates/list', fitsTemplate),
      ...having('resources/list', isInIt),
    ].filter((upstream) => this.upstreams().includes(upstream));
  }

  /** Asks the likely owners in turn. A URI that no list has, as from a tool's result, may be anyone's. */
  async withOwner<T>(uri: unknown, ask: (upstream: Upstream, uri: string) => Promise<T>): Promise<T> {
    if (typeof uri !== 'string') throw rpcError('invalidParams', 'The request needs a "uri".');
    const all = this.upstreams();
    if (all.length > 1 && this.#claimants(uri).length === 0)
      await Promise.all(RESOURCE_LISTS.map((method) => this.list(method)));
    const claimants = all.length === 1 ? all : this.#claimants(uri);
    const candidates =
      claimants.length > 0
        ? claimants
        : all.filter((upstream) => upstream.supervisor.live && upstream.offers('resources'));
    let firstError: unknown;
    for (const upstream of new Set(candidates)) {
      try {
        return await ask(upstream, uri);
      } catch (error) {
        if (asObject(error).isRefusal) throw error;
        firstError ??= error;
      }
    }
    throw firstError ?? rpcError('invalidParams', 'Resource not found', { uri });
  }

  subscribe(params: JsonObject | undefined): Promise<JsonObject> {
    return this.withOwner(params?.uri, async (upstream, uri) => {
      const result = await upstream.setSubscribed({ ...params, uri }, true);
      this.#subscriptions.set(uri, { upstream, count: (this.#subscriptions.get(uri)?.count ?? 0) + 1 });
      return result;
    });
  }

  /** With `counted`, it ends only when every subscriber has left. */
  async unsubscribe(params: JsonObject | undefined, counted = false): Promise<JsonObject> {
    const uri = asString(params?.uri) ?? '';
    const known = this.#subscriptions.get(uri);
    if (known && counted && --known.count > 0) return {};
    this.#subscriptions.delete(uri);
    const end = (upstream: Upstream) => upstream.setSubscribed({ ...params, uri }, false);
    return known ? end(known.upstream) : this.withOwner(params?.uri, end);
  }
}
