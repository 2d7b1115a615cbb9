import { messageOf } from '../../base/errors.js';
import { asList, isObject, type JsonObject, omit } from '../../base/json/values.js';
import type { Exchange } from '../rpc/exchange.js';
import { hasCode, RpcError } from '../rpc/messages.js';
import { SKILLS_EXTENSION } from '../rpc/protocol.js';
import type { Upstream } from '../upstream/upstream.js';

const MAX_PAGES = 1000;
export const LIST_WAIT_MS = 10_000;

export const LISTS = {
  'tools/list': { capability: 'tools', field: 'tools', key: 'name' },
  'prompts/list': { capability: 'prompts', field: 'prompts', key: 'name' },
  'resources/list': { capability: 'resources', field: 'resources', key: 'uri' },
  'resources/templates/list': { capability: 'resources', field: 'resourceTemplates', key: 'uriTemplate' },
  'skills/list': { capability: SKILLS_EXTENSION, field: 'skills', key: 'uri' },
  'tasks/list': { capability: 'tasks', field: 'tasks', key: 'taskId' },
} as const;

export type ListMethod = keyof typeof LISTS;

interface Listing {
  items: JsonObject[];
  /** The other fields of the first page. */
  rest: JsonObject;
}

/** All pages as one, with each item once. */
export async function listAll(upstream: Upstream, method: ListMethod, exchange?: Exchange): Promise<Listing> {
  const { capability, field, key } = LISTS[method];
  await upstream.supervisor.ready();
  const items = new Map<string, JsonObject>();
  const cursors = new Set<unknown>();
  let rest: JsonObject | undefined;
  let cursor: unknown;
  while (upstream.offers(capability)) {
    const params = cursor === undefined ? exchange?.params : { ...exchange?.params, cursor };
    const page = await upstream.request(method, params, exchange).catch((error): JsonObject => {
      // An empty cursor is a cursor, but some servers write it for "no more", and refuse it or start over.
      if (hasCode(error, 'unknownMethod') || (cursor === '' && error instanceof RpcError)) return {};
      throw error;
    });
    rest ??= omit(page, field, 'nextCursor');
    for (const item of asList(page[field]).filter(isObject)) {
      const name = item[key];
      if (typeof name === 'string' && !items.has(name)) items.set(name, item);
    }
    cursor = page.nextCursor;
    if (typeof cursor !== 'string') break;
    if (cursors.has(cursor) || cursors.add(cursor).size >= MAX_PAGES) {
      if (!cursors.has(''))
        upstream.log.warn(
          `Its ${method} loops: it repeats a cursor or never ends. The pages so far are used.`,
        );
      break;
    }
  }
  return { items: [...items.values()], rest: rest ?? {} };
}

/** The lists of the servers that answer in time, in the config's order. */
export async function listEach(
  upstreams: Upstream[],
  method: ListMethod,
  exchange?: Exchange,
): Promise<[Upstream, JsonObject[]][]> {
  const candidates = upstreams.filter(
    (upstream) => !upstream.greeting || upstream.offers(LISTS[method].capability),
  );
  return Promise.all(
    candidates.map(async (upstream): Promise<[Upstream, JsonObject[]]> => {
      const listing = listAll(upstream, method, exchange).catch((error) => {
        upstream.log.debug(`It is left out of ${method}: ${messageOf(error)}`);
        return { items: [] };
      });
      return [upstream, (await upstream.answersWithin(listing, LIST_WAIT_MS)) ? (await listing).items : []];
    }),
  );
}
